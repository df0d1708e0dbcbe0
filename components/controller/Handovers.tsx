import { IconArrowRight } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { formatDuration } from '../../lib/text/format';
import type { Handover } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import { MoreButton } from '../shared/MoreButton';
import { Panel } from '../shared/Panel';
import { Tag } from '../shared/Tag';
import { formatSeconds } from '../shared/time';
import { Time } from '../shared/zone';
import { useNow } from '../stream/hooks';
import styles from './Handovers.module.css';

const changesAtFirst = 3;
const outcomes: Record<Handover['outcome'], { tone: Verdict; label: string }> = {
  working: { tone: 'healthy', label: 'workers started' },
  starting: { tone: 'starting', label: 'no workers yet' },
  crashed: { tone: 'failing', label: 'died before its workers' },
  unseen: { tone: 'unknown', label: 'workers not seen' },
};

function pauseLength({ lastRenewedAt, acquiredAt, workersAt, outcome }: Handover, now: number): string {
  if (workersAt !== null) return formatDuration(workersAt - lastRenewedAt);
  if (outcome === 'starting') return `${formatSeconds(now - lastRenewedAt)} so far`;
  return `at least ${formatDuration(acquiredAt - lastRenewedAt)}`;
}

function Change({ change }: { change: Handover }): ReactNode {
  const now = useNow();
  const { tone, label } = outcomes[change.outcome];
  const { lastRenewedAt, acquiredAt, workersAt } = change;
  return (
    <li className={styles.change} data-outcome={change.outcome}>
      <Time at={acquiredAt} />
      <p>
        <code>{change.from}</code> <IconArrowRight size={12} role="img" aria-label="to" />{' '}
        <code>{change.to}</code>
      </p>
      <p>
        {change.outcome === 'crashed' ? (
          'Nobody reconciled while it led'
        ) : (
          <>
            Nobody reconciled for <strong>{pauseLength(change, now)}</strong>
          </>
        )}{' '}
        <span>
          ({formatDuration(acquiredAt - lastRenewedAt)} to take the lease
          {workersAt !== null && `, ${formatDuration(Math.max(0, workersAt - acquiredAt))} to start`})
        </span>{' '}
        <Tag tone={tone}>{label}</Tag>
      </p>
    </li>
  );
}

export function Handovers({ handovers }: { handovers: Handover[] }): ReactNode {
  const [all, setAll] = useState(false);
  if (handovers.length === 0) return null;
  return (
    <Panel title="Leader changes" summary={handovers.length > 1 && 'Newest first'} testId="handovers">
      <ul>
        {handovers
          .toReversed()
          .slice(0, all ? undefined : changesAtFirst)
          .map((change) => (
            <Change key={`${change.to} ${change.acquiredAt}`} change={change} />
          ))}
      </ul>
      {handovers.length > changesAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show all {handovers.length} changes
        </MoreButton>
      )}
    </Panel>
  );
}
