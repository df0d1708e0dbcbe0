import { NativeSelect } from '@mantine/core';
import { useSearchParams } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { Area, usePlotArea, useYAxisScale, type DotItemDotProps } from 'recharts';
import { formatDuration } from '../../lib/text/format';
import type { Based } from '../../lib/view/basis';
import type { QueueDetail } from '../../lib/view/detail';
import type { QueueLimit } from '../../lib/view/entry';
import { formatSeconds } from '../shared/time';
import { replaceParams } from '../shared/url';
import { useNow } from '../stream/hooks';
import { ChartPanel, NoSignal } from './ChartPanel';
import { CountPlot } from './CountPlot';
import { Caption, Figures, type TooltipRow } from './parts';
import styles from './parts.module.css';
import { countTicks, formatCount } from './scale';
import type { TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';

/** A derived limit this many times the deepest reading would flatten the curve, so it goes off the scale. */
const derivedLimitReach = 20;

function LimitLine({ limit, top }: { limit: QueueLimit; top: number }): ReactNode {
  const plot = usePlotArea();
  const y = useYAxisScale()?.(Math.min(limit.items, top));
  if (!plot || y === undefined) return null;
  const colour = limit.kind === 'hard' ? 'var(--failing)' : 'var(--muted)';
  const right = plot.x + plot.width;
  return (
    <g data-mark="limit" data-kind={limit.kind} data-items={limit.items}>
      {limit.items <= top && (
        <line
          x1={plot.x}
          x2={right}
          y1={y}
          y2={y}
          stroke={colour}
          strokeWidth={1.5}
          strokeDasharray={limit.kind === 'hard' ? '6 3' : '2 3'}
        />
      )}
      <text x={right - 4} y={y - 6} textAnchor="end" className={styles.label} style={{ fill: colour }}>
        {limit.kind === 'hard' ? 'Hard' : 'Derived'} limit: {formatCount(limit.items)} items
        {limit.items > top && ', off the scale ↑'}
      </text>
    </g>
  );
}

function figure<Value>(
  label: string,
  based: Based<Value>,
  format: (value: Value) => string,
): { label: string; value: string; hint: string } {
  return based.basis === 'unknown'
    ? { label, value: 'unknown', hint: based.why }
    : { label, value: format(based.value), hint: based.from };
}

function describeDrain(seconds: number | null, hasFailures: boolean): string {
  if (seconds === null) return 'not draining';
  return seconds === 0 ? (hasFailures ? 'none due' : 'empty') : `≈ ${formatDuration(seconds * 1000)}`;
}

function QueueFigures({ queue }: { queue: QueueDetail }): ReactNode {
  const { depth, limit, drainSeconds, workers, reconciles, retries } = queue;
  const hasFailures = (reconciles.value?.failed ?? retries.value ?? 0) > 0;
  // An item that waits for its retry is not in the depth, so an empty queue may hide a loop that fails.
  const results = [
    figure('Reconciles succeeded', reconciles, ({ succeeded }) => formatCount(succeeded)),
    figure('Reconciles failed', reconciles, ({ failed }) => formatCount(failed)),
    figure('Retries, not in the depth', retries, formatCount),
  ];
  return (
    <Figures
      figures={[
        figure('Items queued', depth, formatCount),
        figure(limit.value?.kind === 'derived' ? 'Derived limit' : 'Limit', limit, ({ items }) =>
          formatCount(items),
        ),
        figure('Time to drain', drainSeconds, (seconds) => describeDrain(seconds, hasFailures)),
        figure('Workers busy', workers, ({ busy, total }) => `${busy} of ${total}`),
        ...(reconciles.basis === 'unknown' && retries.basis === 'unknown' ? [] : results),
      ]}
    />
  );
}

function Depth({ queue, axis }: { queue: QueueDetail; axis: TimeAxis }): ReactNode {
  const { samples } = queue;
  const limit = queue.limit.value;
  const deepest = Math.max(1, ...samples.map((sample) => sample.depth ?? 0));
  const limitInScale =
    limit !== null && (limit.kind === 'hard' || limit.items <= deepest * derivedLimitReach);
  const ticks = countTicks(Math.max(deepest, limitInScale ? limit.items : 0), 3);
  const top = ticks.at(-1) ?? 1;

  function describe(at: number): TooltipRow[] {
    const depth = samples.findLast((sample) => sample.at <= at)?.depth ?? null;
    const row = {
      label: 'Depth',
      value: depth === null ? 'no reading' : `${formatCount(depth)} items`,
      colour: 'var(--accent)',
    };
    return limit
      ? [row, { label: `Limit (${limit.kind})`, value: `${formatCount(limit.items)} items` }]
      : [row];
  }

  // A reading between two gaps has no line to be part of.
  function loneDot({ cx, cy, index }: DotItemDotProps): ReactNode {
    const lone =
      samples[index]?.depth != null && samples[index - 1]?.depth == null && samples[index + 1]?.depth == null;
    return lone ? (
      <circle key={index} cx={cx} cy={cy} r={3} fill="var(--accent)" data-mark="reading" />
    ) : null;
  }

  return (
    <TimeFrame axis={axis} label={`Depth of queue ${queue.name} over time, in items`} describe={describe}>
      <QueueFigures queue={queue} />
      <CountPlot axis={axis} ticks={ticks} data={samples} height={124} headroom={18}>
        <Area
          type="linear"
          dataKey="depth"
          data-series="depth"
          data-queue={queue.name}
          isAnimationActive={false}
          activeDot={false}
          dot={loneDot}
          stroke="var(--accent)"
          strokeWidth={2}
          fill="var(--accent)"
          fillOpacity={0.12}
        />
        {limit && <LimitLine limit={limit} top={top} />}
      </CountPlot>
    </TimeFrame>
  );
}

function Via({ source, at }: NonNullable<QueueDetail['via']>): ReactNode {
  const now = useNow();
  return (
    <span data-mark="via">
      {' '}
      · from {source}, {formatSeconds(now - at)} old
    </span>
  );
}

function Queue({ queue, axis }: { queue: QueueDetail; axis: TimeAxis }): ReactNode {
  const { limit, depth } = queue;
  const neverRead = queue.samples.every((sample) => sample.depth === null);
  // Prometheus may have seen what whyz did not.
  const times = queue.samples.flatMap(({ at, depth }) => (depth === null ? [] : at));
  const unobserved = axis.unobserved.flatMap((span) => {
    const seenFrom =
      queue.pastVia || queue.via ? times.find((at) => at >= span.from && at < span.to) : undefined;
    const isCovered = queue.pastVia && (times[0] ?? Infinity) <= span.from && span.from === axis.from;
    return isCovered ? [] : { ...span, to: seenFrom ?? span.to };
  });
  return (
    <>
      {neverRead ? <QueueFigures queue={queue} /> : <Depth queue={queue} axis={{ ...axis, unobserved }} />}
      {depth.basis === 'unknown' && <NoSignal title="Depth unknown" value={depth} />}
      {limit.basis === 'unknown' ? (
        <NoSignal title="Limit unknown" value={limit} />
      ) : (
        <Caption>
          {limit.value.kind === 'hard'
            ? `Limit from ${limit.from}.`
            : 'The derived limit is what the workers can clear in a minute; nothing enforces it.'}
        </Caption>
      )}
    </>
  );
}

export function QueueChart({ queues, axis }: { queues: Based<QueueDetail[]>; axis: TimeAxis }): ReactNode {
  const chosen = useSearchParams().get('queue');
  const all = queues.value ?? [];
  // The queues come fullest first, and the chart must not switch whenever another takes the lead.
  const [fullestAtFirst, setFullest] = useState(all[0]?.name);
  if (fullestAtFirst === undefined && all[0]) setFullest(all[0].name);
  const queue = all.find(({ name }) => name === (chosen ?? fullestAtFirst)) ?? all[0];
  const options = all
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map(({ name, depth }) => ({
      value: name,
      label: `${name} (${depth.value === null ? 'unknown' : formatCount(depth.value)})`,
    }));
  const panel = { title: 'Queue depth against its limit', testId: 'queue-chart' };
  if (queues.basis === 'unknown') return <ChartPanel {...panel} summary={<NoSignal value={queues} />} />;
  if (!queue) return <ChartPanel {...panel} summary="Its metrics list no queue." />;
  return (
    <ChartPanel
      {...panel}
      summary={
        <>
          {all.length > 1 ? `${all.length} queues` : queue.name}
          {queue.via ? <Via {...queue.via} /> : queue.pastVia && ` · earlier readings from ${queue.pastVia}`}
        </>
      }
      actions={
        all.length > 1 && (
          <NativeSelect
            size="xs"
            maw={220}
            aria-label="Queue"
            data={options}
            styles={{ input: { height: 24, minHeight: 24, lineHeight: 1 } }}
            value={queue.name}
            onChange={(event) => replaceParams({ queue: event.currentTarget.value })}
          />
        )
      }
    >
      <Queue queue={queue} axis={axis} />
    </ChartPanel>
  );
}
