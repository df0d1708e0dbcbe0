import { IconInfoCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Explained, ExplanationWithLogs } from '../../lib/explain/explanation';
import { Notice } from '../shared/Notice';
import { VerdictIcon } from '../shared/verdict';
import { Entry } from './Entry';
import styles from './Explain.module.css';
import { keep, useKept } from './kept';

function nameOf({ namespace, name, files }: Explained): string {
  return name ? [namespace, name].filter(Boolean).join(' / ') : files.join(', ');
}

/** One entry at a time, so that a line number means one thing on the page. */
export function Results({ answer: { explanation, logs, now } }: { answer: ExplanationWithLogs }): ReactNode {
  const { controllers, notes } = explanation;
  const chosenKey = useKept('chosenKey');
  const chosen = controllers.find(({ key }) => key === chosenKey) ?? controllers[0];
  return (
    <>
      {(notes.length > 0 || !chosen) && (
        <Notice tone="unknown" icon={IconInfoCircle} testId="notes">
          {!chosen && <p>whyz found no log, pod or event in this text.</p>}
          {notes.map((note, index) => (
            <p key={index}>{note}</p>
          ))}
        </Notice>
      )}
      {controllers.length > 1 && (
        <ul className={styles.entries} aria-label="Controllers in the text">
          {controllers.map((entry) => (
            <li key={entry.key}>
              <button
                type="button"
                aria-pressed={entry === chosen}
                onClick={() => keep({ chosenKey: entry.key })}
              >
                <VerdictIcon verdict={entry.verdict} labelled />
                <strong>{nameOf(entry)}</strong>
                <span>{entry.headline}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {chosen?.name && (
        <div className={styles.title}>
          <h2>{nameOf(chosen)}</h2>
          <p>{[chosen.kind, `from ${chosen.files.join(', ')}`].filter(Boolean).join(' · ')}</p>
        </div>
      )}
      {chosen && <Entry key={chosen.key} entry={chosen} lines={logs.get(chosen.key) ?? []} now={now} />}
    </>
  );
}
