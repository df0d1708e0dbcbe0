import { Button } from '@mantine/core';
import { useTimeout } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { ControllerDetail } from '../../lib/view/detail';
import { summarise, type SummaryOrigin } from '../../lib/view/summary';
import { ExportButton } from '../shared/ExportButton';
import { readStream } from '../stream/hooks';
import styles from './Answer.module.css';

function clusterOrigin(): SummaryOrigin {
  const { link, source, now } = readStream();
  return {
    kind: 'cluster',
    cluster: source?.cluster ?? null,
    at: source?.staleSince ?? now,
    recording: source?.recording != null,
    stale: link === 'lost' || source?.connection === 'unreachable',
  };
}

function select(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.select();
}

/** For whoever takes the incident over. Saved text never reached the server, so it has nothing to export. */
export function HandOver({ detail, saved }: { detail: ControllerDetail; saved: boolean }): ReactNode {
  const [copied, setCopied] = useState(false);
  const [byHand, setByHand] = useState<string | null>(null);
  const fade = useTimeout(() => setCopied(false), 1500);

  async function copy(): Promise<void> {
    const text = summarise(detail, saved ? { kind: 'saved' } : clusterOrigin());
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
    <>
      <div className={styles.handOver}>
        <Button
          variant="default"
          size="compact-xs"
          leftSection={<Icon size={13} aria-hidden />}
          title="Markdown for an incident channel"
          onClick={() => void copy()}
        >
          {copied ? 'Summary copied' : 'Copy summary'}
        </Button>
        {!saved && <ExportButton controller={detail.key} />}
      </div>
      {byHand !== null && (
        <label className={styles.byHand}>
          The browser keeps its clipboard from this page. The summary is selected: copy it from here.
          <textarea ref={select} readOnly rows={6} value={byHand} onBlur={() => setByHand(null)} />
        </label>
      )}
    </>
  );
}
