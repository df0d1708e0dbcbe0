import { useId, useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { formatDuration } from '../../lib/text/format';
import { Time } from '../shared/zone';
import { useCursor, useMoveCursor } from './cursor';
import { TooltipCard, type TooltipRow } from './parts';
import { formatOffset, overlaps, percentOf } from './scale';
import type { TimeAxis } from './time-axis';
import styles from './TimeFrame.module.css';

const keySteps: Record<string, number> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

interface TimeFrameProps {
  axis: TimeAxis;
  label: string;
  /** Its labels stay left of the plot on a phone too. */
  keepsGutter?: boolean;
  /** What the tooltip says about a moment. */
  describe: (at: number) => TooltipRow[];
  children: ReactNode;
}

function CursorLine({
  owner,
  axis,
  describe,
}: { owner: string } & Pick<TimeFrameProps, 'axis' | 'describe'>): ReactNode {
  const cursor = useCursor();
  if (cursor === null) return null;
  const at = Math.round(axis.from + cursor.share * (axis.to - axis.from));
  const unobserved = axis.unobserved.some((span) => span.from <= at && at < span.to);
  const rows = cursor.owner === owner && at <= axis.present ? describe(at) : [];
  return (
    <div
      className={styles.cursor}
      style={{ left: `${cursor.share * 100}%` }}
      data-mark="cursor"
      data-flipped={cursor.share > 0.5}
    >
      {cursor.owner === owner && (
        <TooltipCard
          title={
            <>
              <Time at={at} /> · +{formatDuration(at - axis.from)}
            </>
          }
          rows={unobserved ? [...rows, { label: 'No readings for this time', value: '' }] : rows}
        />
      )}
    </div>
  );
}

/** Puts the attempt's axis, unobserved time and shared cursor around a chart. Arrow keys move the cursor. */
export function TimeFrame({
  axis,
  label,
  keepsGutter = false,
  describe,
  children,
}: TimeFrameProps): ReactNode {
  const owner = useId();
  const plot = useRef<HTMLDivElement>(null);
  const move = useMoveCursor();
  const hide = (): void => move(() => null);

  function followPointer(event: PointerEvent): void {
    const box = plot.current?.getBoundingClientRect();
    const share = box ? (event.clientX - box.left) / box.width : -1;
    move(() => (share >= 0 && share <= 1 ? { share, owner } : null));
  }

  function followKey(event: KeyboardEvent): void {
    if (event.key === 'Escape') hide();
    const step = keySteps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    move((cursor) => ({ share: Math.min(1, Math.max(0, (cursor?.share ?? 0) + step)), owner }));
  }

  return (
    <div
      className={styles.frame}
      data-keeps-gutter={keepsGutter}
      role="group"
      aria-label={label}
      tabIndex={0}
      onPointerMove={followPointer}
      onPointerDown={followPointer}
      onPointerLeave={(event) => event.pointerType === 'mouse' && hide()}
      onKeyDown={followKey}
      onBlur={hide}
    >
      <div className={styles.plot} ref={plot} aria-hidden>
        {axis.unobserved
          .filter((span) => overlaps(span, axis))
          .map((span) => (
            <div
              key={span.from}
              className={styles.unobserved}
              data-mark="unobserved"
              style={{ left: `${percentOf(span.from, axis)}%`, right: `${100 - percentOf(span.to, axis)}%` }}
            />
          ))}
        {axis.ticks.map((offset) => (
          <span
            key={offset}
            className={styles.tick}
            style={{ left: `${percentOf(axis.from + offset, axis)}%` }}
          >
            <span>{formatOffset(offset)}</span>
          </span>
        ))}
      </div>
      <div className={styles.content}>{children}</div>
      <div className={styles.plot}>
        <CursorLine owner={owner} axis={axis} describe={describe} />
      </div>
    </div>
  );
}
