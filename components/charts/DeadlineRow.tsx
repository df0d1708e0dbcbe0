import type { ReactNode } from 'react';
import type { Deadline } from '../../lib/view/phases';
import { describeDeadline, isNear } from '../shared/time';
import { SpanMark } from './Track';
import { percentOf } from './scale';
import type { TimeAxis } from './time-axis';
import styles from './Timeline.module.css';

export function DueLine({ at, axis }: { at: number; axis: TimeAxis }): ReactNode {
  if (at < axis.from || at > axis.to) return null;
  return (
    <div className={styles.overlay}>
      <i className={styles.dueLine} style={{ left: `${percentOf(at, axis)}%` }} data-mark="deadline-line" />
    </div>
  );
}

export function DeadlineRow({
  deadline,
  axis,
  now,
}: {
  deadline: Deadline;
  axis: TimeAxis;
  now: number;
}): ReactNode {
  const tone = isNear(deadline, now) ? 'at-risk' : 'unknown';
  const used = { from: deadline.startedAt, to: Math.min(deadline.stoppedAt ?? now, deadline.dueAt) };
  const due = percentOf(deadline.dueAt, axis);
  const textSide = due > 50 ? { right: `calc(${100 - due}% + 6px)` } : { left: `calc(${due}% + 6px)` };
  return (
    <li
      className={`${styles.row} ${styles.deadline}`}
      data-tone={tone}
      data-mark="deadline"
      data-deadline={deadline.id}
      title={deadline.from}
    >
      <p className={styles.label}>
        <span>{deadline.label}</span>
        {deadline.basis === 'inferred' && <b>assumed</b>}
      </p>
      <div className={styles.budget}>
        <span style={textSide}>
          {describeDeadline(deadline, now)}
          {deadline.dueAt > axis.to && ' →'}
        </span>
        <svg aria-hidden>
          <SpanMark
            axis={axis}
            span={{ from: deadline.startedAt, to: deadline.dueAt }}
            tone={tone}
            look="track"
          />
          <SpanMark axis={axis} span={used} tone={tone} />
        </svg>
      </div>
      <DueLine at={deadline.dueAt} axis={axis} />
    </li>
  );
}
