import type { ReactNode } from 'react';
import type { Deadline } from '../../lib/view/entry';
import { useNow } from '../stream/hooks';
import { describeDeadline, isNear } from './time';

export function Countdown({ deadline }: { deadline: Deadline }): ReactNode {
  const now = useNow();
  return (
    <span
      data-testid="countdown"
      title={`${deadline.label}: ${deadline.from}`}
      style={{
        color: isNear(deadline, now) ? 'var(--at-risk)' : 'var(--text)',
        fontVariantNumeric: 'tabular-nums',
        fontWeight: 500,
      }}
    >
      {describeDeadline(deadline, now)}
    </span>
  );
}
