import { useElementSize } from '@mantine/hooks';
import { useId, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import type { Span } from '../../lib/view/detail';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { TooltipCard } from '../charts/parts';
import { clockTicks, countTicks } from '../charts/scale';
import { causeColour, countCauses } from '../shared/causes';
import { formatTime } from '../shared/time';
import { Time, useZone } from '../shared/zone';
import type { CrashBucket } from './crash-buckets';
import styles from './CrashHistoryChart.module.css';

/** In pixels. */
const plot = { left: 30, top: 6, bottom: 76, height: 70 };
/** A bar takes this share of its bucket, up to a width in pixels. */
const barWidth = { share: 0.76, most: 28 };
const keySteps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

type Scale = (value: number) => number;

interface Choice {
  chosen: CauseId | null;
  onChoose: (cause: CauseId) => void;
}

function Bar({
  bucket: { from, to, causes },
  x,
  y,
  chosen,
  onChoose,
}: Choice & { bucket: CrashBucket; x: Scale; y: Scale }): ReactNode {
  const width = Math.min(barWidth.most, (x(to) - x(from)) * barWidth.share);
  const stack = causes.toSorted();
  return [...new Set(stack)].map((cause) => {
    const top = y(stack.lastIndexOf(cause) + 1);
    return (
      <rect
        key={cause}
        x={x((from + to) / 2) - width / 2}
        y={top}
        width={width}
        height={y(stack.indexOf(cause)) - top}
        rx={1}
        data-cause={cause}
        cursor="pointer"
        fill={causeColour(cause)}
        opacity={chosen === null || chosen === cause ? 1 : 0.2}
        onClick={() => onChoose(cause)}
      />
    );
  });
}

/** Hatches the bucket of crashes from before whyz was watching. */
function Unobserved({ width }: { width: number }): ReactNode {
  const pattern = useId();
  return (
    <g data-mark="unobserved">
      <pattern id={pattern} width={6} height={6} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width={1} height={6} fill="var(--line)" />
      </pattern>
      <rect x={plot.left} y={plot.top} width={width} height={plot.height} fill={`url(#${pattern})`} />
      {width > 110 && (
        <text x={plot.left + 8} y={plot.top + 16}>
          Not observed
        </text>
      )}
    </g>
  );
}

/** From the latest back, each label stays inside the chart and clear of the next. */
function ClockLabels({ span, x }: { span: Span; x: Scale }): ReactNode {
  const { zone } = useZone();
  const [precision, room] =
    span.to - span.from > 360_000 ? (['minute', 32] as const) : (['second', 48] as const);
  const labels: { at: number; middle: number }[] = [];
  for (const at of clockTicks(span, zone).toReversed()) {
    const middle = Math.min(x(at), x(span.to) - room / 2);
    if (middle + room < (labels[0]?.middle ?? Infinity)) labels.unshift({ at, middle });
  }
  return labels.map(({ at, middle }) => (
    <text key={at} x={middle} y={plot.bottom + 16} textAnchor="middle">
      {formatTime(at, zone, precision)}
    </text>
  ));
}

function BucketTooltip({ bucket }: { bucket: CrashBucket }): ReactNode {
  const rows = countCauses(bucket.causes).map(({ cause, count }) => ({
    label: causeLabels[cause],
    value: String(count),
    colour: causeColour(cause),
  }));
  return (
    <TooltipCard
      title={bucket.isEarlier ? 'Before whyz was watching' : <Time at={bucket.from} />}
      rows={rows}
    />
  );
}

/** Crashes in each bucket of time, stacked by cause. Not Recharts, which costs more than the rest of the page. */
export function CrashHistoryChart({
  title,
  buckets,
  ...choice
}: Choice & { title: string; buckets: CrashBucket[] }): ReactNode {
  const { ref, width } = useElementSize<HTMLDivElement>();
  /** A time and not a place, so that the tooltip stays with its bar as the chart moves on. */
  const [pointedAt, pointAt] = useState<number | null>(null);
  const [from, to] = [buckets[0]?.from ?? 0, buckets.at(-1)?.to ?? 0];
  const counts = countTicks(Math.max(...buckets.map(({ causes }) => causes.length)), 2);
  const x: Scale = (at) => plot.left + ((width - plot.left) * (at - from)) / (to - from);
  const y: Scale = (count) => plot.bottom - (plot.height * count) / (counts.at(-1) ?? 1);
  const earlier = buckets.find(({ isEarlier }) => isEarlier);
  const bars = buckets.filter(({ causes }) => causes.length > 0);
  const pointed = bars.find((bar) => pointedAt !== null && bar.from <= pointedAt && pointedAt < bar.to);
  const middle = pointed ? x((pointed.from + pointed.to) / 2) : 0;

  function followPointer({ clientX, currentTarget }: PointerEvent): void {
    const share = (clientX - currentTarget.getBoundingClientRect().left - plot.left) / (width - plot.left);
    pointAt(from + share * (to - from));
  }

  function followKey(event: KeyboardEvent): void {
    if (event.key === 'Escape') pointAt(null);
    const step = keySteps[event.key];
    if (step === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = (pointed ? bars.indexOf(pointed) : -1) + step;
    pointAt(bars[Math.max(0, Math.min(bars.length - 1, next))]?.from ?? null);
  }

  return (
    <div
      ref={ref}
      className={styles.chart}
      role="application"
      aria-label={title}
      tabIndex={0}
      onPointerMove={followPointer}
      onPointerDown={followPointer}
      onPointerLeave={({ pointerType }) => pointerType === 'mouse' && pointAt(null)}
      onKeyDown={followKey}
      onFocus={() => pointAt(pointedAt ?? bars[0]?.from ?? null)}
      onBlur={() => pointAt(null)}
    >
      {width > plot.left && (
        <svg aria-hidden>
          {counts.map((count) => (
            <g key={count}>
              <line x1={plot.left} x2={width} y1={y(count)} y2={y(count)} />
              <text x={plot.left - 8} y={y(count) + 4} textAnchor="end">
                {count}
              </text>
            </g>
          ))}
          {earlier && <Unobserved width={x(earlier.to) - plot.left} />}
          <ClockLabels span={{ from: earlier?.to ?? from, to }} x={x} />
          {bars.map((bucket) => (
            <Bar key={bucket.from} {...{ bucket, x, y }} {...choice} />
          ))}
        </svg>
      )}
      {pointed && (
        <div
          className={styles.tooltip}
          style={middle > width / 2 ? { right: width - middle } : { left: middle }}
        >
          <BucketTooltip bucket={pointed} />
        </div>
      )}
    </div>
  );
}
