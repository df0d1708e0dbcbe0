import { Button, Popover } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import styles from './CopySummary.module.css';

function select(field: HTMLTextAreaElement | null): void {
  field?.focus({ preventScroll: true });
  field?.select();
}

export function CopySummary({
  title,
  size,
  summary,
}: {
  title: string;
  size: 'xs' | 'compact-xs';
  /** Null while there is nothing to copy. */
  summary: (() => string) | null;
}): ReactNode {
  const [copied, setCopied] = useState(false);
  const [byHand, setByHand] = useState<string | null>(null);
  const fade = useTimeout(() => setCopied(false), 1500);

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      fade.start();
    } catch {
      // Plain HTTP has no clipboard.
      setByHand(text);
    }
  }

  const Icon = copied ? IconCheck : IconCopy;
  return (
    <Popover opened={byHand !== null} onDismiss={() => setByHand(null)} shadow="md" withRoles={false}>
      <Popover.Target>
        <Button
          variant="default"
          size={size}
          leftSection={<Icon size={13} aria-hidden />}
          title={title}
          disabled={summary === null}
          onClick={() => summary && void copy(summary())}
        >
          {copied ? 'Summary copied' : 'Copy summary'}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <label className={styles.byHand}>
          The browser keeps its clipboard from this page. The summary is selected: copy it from here.
          <textarea ref={select} readOnly rows={6} value={byHand ?? ''} onBlur={() => setByHand(null)} />
        </label>
      </Popover.Dropdown>
    </Popover>
  );
}
