import { useState, type ReactNode } from 'react';
import type { RolloutView } from '../../lib/view/rollout';
import { revisionName } from '../../lib/view/summary-rollout';
import { MoreButton } from '../shared/MoreButton';
import { PanelNote } from '../shared/Panel';
import styles from './Rollout.module.css';

const changesAtFirst = 6;

function Value({ text }: { text: string | null }): ReactNode {
  return text === null ? <i>not set</i> : <code>{text}</code>;
}

export function Changes({ rollout: { changes, lastGood } }: { rollout: RolloutView }): ReactNode {
  const [all, setAll] = useState(false);
  const list = changes.value ?? [];
  return (
    <div className={styles.part} data-testid="changes">
      <h3>What changed{lastGood.value && ` since ${revisionName(lastGood.value)}`}</h3>
      {list.length === 0 ? (
        <PanelNote>
          {changes.basis === 'unknown' ? changes.why : 'Nothing that whyz compares in the pod template.'}
        </PanelNote>
      ) : (
        <dl className={styles.changes}>
          {list.slice(0, all ? undefined : changesAtFirst).map(({ container, what, from, to }, index) => (
            <div key={index}>
              <dt>
                {what} {container && <small>{container}</small>}
              </dt>
              <dd>
                <span className={styles.from}>
                  <Value text={from} />
                </span>{' '}
                <span className={styles.to}>
                  → <Value text={to} />
                </span>
              </dd>
            </div>
          ))}
        </dl>
      )}
      {list.length > changesAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show all {list.length} changes
        </MoreButton>
      )}
    </div>
  );
}
