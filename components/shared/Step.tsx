import { ActionIcon } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useRef, type ReactNode } from 'react';
import type { NextStep } from '../../lib/observations/observation';
import styles from './Step.module.css';

function Command({ command }: { command: string }): ReactNode {
  const clipboard = useClipboard({ timeout: 1500 });
  const text = useRef<HTMLPreElement>(null);

  function copy(): void {
    // Plain HTTP has no clipboard; a selection leaves one keystroke to go.
    if (!window.isSecureContext && text.current) getSelection()?.selectAllChildren(text.current);
    clipboard.copy(command);
  }

  return (
    <div className={styles.command}>
      <pre ref={text}>
        {command.split(/(\s+)/).map((word, index) => (word.trim() ? <span key={index}>{word}</span> : word))}
      </pre>
      <ActionIcon
        variant="subtle"
        color="gray"
        size={26}
        onClick={copy}
        aria-label={clipboard.copied ? 'Copied' : 'Copy'}
      >
        {clipboard.copied ? <IconCheck size={15} /> : <IconCopy size={15} />}
      </ActionIcon>
    </div>
  );
}

export function Step({ step }: { step: NextStep }): ReactNode {
  return (
    <div className={styles.step}>
      <p>{step.text}</p>
      {step.command && <Command command={step.command} />}
      {step.snippet && <Command command={step.snippet} />}
    </div>
  );
}
