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
}

/** A stretch of time in a track. The shortest still shows as a sliver. */
export function SpanMark({ span, axis, tone, look = 'solid', ...data }: SpanMarkProps): ReactNode {
  if (!overlaps(span, axis)) return null;
  const left = percentOf(span.from, axis);
  const width = Math.max(0.5, percentOf(span.to, axis) - left);
  return (
    <rect
      className={styles[look]}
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
  name: string;
  /** Stands beside the name. */
  aside?: ReactNode;
  icon: ReactNode;
  status: string;
  error: string | null;
  /** Its marks. */
  children: ReactNode;
}

/** A named strip of time. The name stands above the strip, where long ones have room. */
export function Track({ name, aside, icon, status, error, children, ...data }: TrackProps): ReactNode {
  return (
    <li className={styles.track} {...data}>
      <p className={styles.heading}>
        {icon}
        <span className={styles.name} title={name}>
          {name}
        </span>
        {aside && <span className={styles.aside}>{aside}</span>}
        <span className={styles.status}>{status}</span>
      </p>
      <svg className={styles.strip} aria-hidden>
        {children}
      </svg>
      {error && (
        <p className={styles.error} title={error}>
          {error}
        </p>
      )}
    </li>
  );
}

export function LoopInformers({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.group}>
      {title && <p className={styles.groupTitle}>{title}</p>}
      <ul>{children}</ul>
    </div>
  );
}
