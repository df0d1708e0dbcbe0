import type { ReactNode } from 'react';
import type { Deadline } from '../../lib/view/phases';
import { useStream } from '../stream/hooks';
import { describeDeadline, isNear } from './time';

export function Countdown({ deadline }: { deadline: Deadline }): ReactNode {
  // The clock moves with every message, and a page may have hundreds of these.
  const text = useStream(({ now }) => describeDeadline(deadline, now));
  const near = useStream(({ now }) => isNear(deadline, now));
  return (
    <span
      data-testid="countdown"
      title={`${deadline.label}: ${deadline.from}`}
      style={{
        color: near ? 'var(--at-risk)' : 'var(--text)',
        fontVariantNumeric: 'tabular-nums',
        fontWeight: 500,
      }}
    >
      {text}
    </span>
  );
}
