import type { ReactNode } from 'react';
import type { WaitingPod } from '../../lib/observations/questions';
import { formatDuration } from '../../lib/text/format';
import type { AttemptDetail, Span } from '../../lib/view/detail';
import { SpanMark } from './Track';
import { overlaps, percentOf } from './scale';
import type { TimeAxis } from './time-axis';
import styles from './Timeline.module.css';

/** Text that belongs to a stretch of the axis: it starts where that starts, or ends where that ends. */
function Note({ span, axis, children }: { span: Span; axis: Span; children: ReactNode }): ReactNode {
  const [left, right] = [percentOf(span.from, axis), 100 - percentOf(span.to, axis)];
  const late = left > right;
  return (
    <p className={styles.note} data-late={late}>
      <i style={{ flexBasis: `${late ? right : left}%` }} />
      <span>{children}</span>
    </p>
  );
}

export function GapRow({ gap, axis }: { gap: AttemptDetail['gaps'][number]; axis: TimeAxis }): ReactNode {
  const span = { from: gap.from, to: Math.max(gap.from, gap.to ?? axis.present) };
  const length = formatDuration(span.to - span.from);
  const place = { left: `${percentOf(span.from, axis)}%`, right: `${100 - percentOf(span.to, axis)}%` };
  return (
    <li className={`${styles.row} ${styles.gap}`} data-tone="at-risk" data-mark="gap" data-label={gap.label}>
      <p className={styles.label}>
        <span>{gap.label}</span>
        <b>{length}</b>
      </p>
      {overlaps(span, axis) && (
        <div>
          <Note span={span} axis={axis}>
            {gap.label} for {length}
            {gap.to === null && ' so far'}
          </Note>
          <svg aria-hidden>
            <SpanMark axis={axis} span={span} tone="at-risk" />
          </svg>
          <div className={styles.overlay}>
            <i className={styles.band} style={place} />
          </div>
        </div>
      )}
    </li>
  );
}

/** Each moment has a row, so that labels cannot collide however close the moments are. */
export function MomentRow({
  mark,
  begin,
  axis,
}: {
  mark: AttemptDetail['marks'][number];
  begin: number;
  axis: TimeAxis;
}): ReactNode {
  const left = `${percentOf(mark.at, axis)}%`;
  return (
    <li className={styles.row} data-mark="moment" data-label={mark.label}>
      <p className={styles.label}>
        <span>{mark.label}</span>
        <b>at {formatDuration(Math.max(0, mark.at - begin))}</b>
      </p>
      {overlaps({ from: mark.at, to: mark.at }, axis) && (
        <div className={styles.moment} data-flipped={percentOf(mark.at, axis) > 60}>
          <i style={{ left }} />
          <span style={{ left }} aria-hidden>
            {mark.label}
          </span>
        </div>
      )}
    </li>
  );
}

export function WaiterRow({ pod, axis }: { pod: WaitingPod; axis: TimeAxis }): ReactNode {
  const span = { from: pod.since, to: Math.max(pod.since, pod.until ?? axis.present) };
  const { warning } = pod;
  return (
    <li
      className={`${styles.row} ${styles.waiter}`}
      data-mark="waiter"
      data-pod={pod.name}
      title={warning?.message}
    >
      <p className={styles.label}>
        <span title={`${pod.namespace}/${pod.name}`}>
          <small>{pod.namespace}</small>
          {pod.name}
        </span>
        <b>{formatDuration(span.to - span.from)}</b>
      </p>
      <div>
        <Note span={span} axis={axis}>
          {pod.until === null && <strong>Still waiting. </strong>}
          {warning && (
            <>
              <strong>
                {warning.reason}
                {warning.count > 1 && ` ×${warning.count}`}
              </strong>{' '}
              {warning.message}
            </>
          )}
        </Note>
        <svg aria-hidden>
          <SpanMark axis={axis} span={span} tone={pod.until === null ? 'starting' : 'unknown'} />
        </svg>
      </div>
    </li>
  );
}
