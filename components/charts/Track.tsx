import type { ReactNode } from 'react';
import type { Span } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import styles from './Track.module.css';
import { overlaps, percentOf } from './scale';

type DataAttributes = Record<`data-${string}`, string | undefined>;

interface SpanMarkProps extends DataAttributes {
  span: Span;
  axis: Span;
  tone: Verdict;
  /** `outline` is for what was inferred or not answered, `track` for time not yet used. */
  look?: 'solid' | 'outline' | 'track';
  /** In place of the tone's. */
  colour?: string;
}

/** A stretch of time in a track. The shortest still shows as a sliver. */
export function SpanMark({ span, axis, tone, look = 'solid', colour, ...data }: SpanMarkProps): ReactNode {
  if (!overlaps(span, axis)) return null;
  const left = percentOf(span.from, axis);
  const width = Math.max(0.5, percentOf(span.to, axis) - left);
  return (
    <rect
      className={styles[look]}
      style={{ fill: colour }}
      data-tone={tone}
      x={`${Math.min(left, 100 - width)}%`}
      width={`${width}%`}
      height="100%"
      rx={2}
      {...data}
    />
  );
}

interface TrackProps extends DataAttributes {
  name: ReactNode;
  /** Stands beside the name. */
  aside?: ReactNode;
  icon: ReactNode;
  status: string;
  /** Where its marks begin, from 0 to 100. The status starts there if it fits. */
  indent?: number;
  /** Stresses the status. */
  tone?: Verdict;
  error?: string | null;
  /** Drawn across the whole chart. */
  overlay?: ReactNode;
  /** Its marks. */
  children: ReactNode;
}

/** A named strip of time, with its state in words above it. */
export function Track({
  name,
  aside,
  icon,
  status,
  indent = 0,
  tone,
  error,
  overlay,
  children,
  ...data
}: TrackProps): ReactNode {
  return (
    <li className={styles.row} data-tone={tone} {...data}>
      <p className={styles.label}>
        {icon}
        <span className={styles.name} title={typeof name === 'string' ? name : undefined}>
          {name}
        </span>
        {aside && <span className={styles.aside}>{aside}</span>}
      </p>
      <div>
        <p className={styles.status} title={status}>
          <i style={{ width: `${indent}%` }} />
          <span>{status}</span>
        </p>
        <svg className={styles.strip} aria-hidden>
          {children}
        </svg>
        {error && (
          <p className={styles.error} title={error}>
            {error}
          </p>
        )}
      </div>
      {overlay}
    </li>
  );
}
