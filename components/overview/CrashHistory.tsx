import { memo, type ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis, type BarShapeProps } from 'recharts';
import { formatDuration } from '../../lib/text/format';
import type { ControllerEntry } from '../../lib/view/entry';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { CauseLegend } from '../charts/CauseLegend';
import { axisStyle, TooltipCard, Unobserved } from '../charts/parts';
import { clockTicks, countTicks } from '../charts/scale';
import { causeColour, countCauses } from '../shared/causes';
import { Panel } from '../shared/Panel';
import { formatTime } from '../shared/time';
import { Time, useZone } from '../shared/zone';
import { useStream } from '../stream/hooks';
import { bucketCrashes, bucketLength, type CrashBucket } from './crash-buckets';

const title = 'Crashes by cause';

interface CrashHistoryProps {
  crashes: ControllerEntry['crashes'];
  observedSince: number | null;
  chosen: CauseId | null;
  onChoose: (cause: CauseId) => void;
}

interface ChartProps extends Omit<CrashHistoryProps, 'crashes'> {
  buckets: CrashBucket[];
  latest: number;
  bucketMs: number;
}

function middle(bucket: CrashBucket): number {
  return (bucket.from + bucket.to) / 2;
}

function BucketTooltip({ bucket }: { bucket: CrashBucket | undefined }): ReactNode {
  if (!bucket?.causes.length) return null;
  const rows = countCauses(bucket.causes).map(({ cause, count }) => ({
    label: causeLabels[cause],
    value: String(count),
    colour: causeColour(cause),
  }));
  return <TooltipCard title={<Time at={bucket.from} />} rows={rows} />;
}

export function CrashHistory({ crashes, ...rest }: CrashHistoryProps): ReactNode {
  const knownSince = crashes.reduce((oldest, crash) => Math.min(oldest, crash.at), rest.observedSince ?? 0);
  const bucketMs = useStream((view) => bucketLength(view.now - knownSince));
  const latest = useStream((view) => Math.floor(view.now / bucketMs) * bucketMs);
  const buckets = bucketCrashes(crashes, latest, bucketMs);
  for (const { causes } of buckets) causes.sort();
  return <SteadyChart {...rest} buckets={buckets} latest={latest} bucketMs={bucketMs} />;
}

/** The chart is the dearest thing on the page, and few changes of a controller are crashes. */
const SteadyChart = memo(
  Chart,
  (a, b) => a.onChoose === b.onChoose && JSON.stringify(a) === JSON.stringify(b),
);

function Chart({ buckets, latest, bucketMs, observedSince, chosen, onChoose }: ChartProps): ReactNode {
  const { zone } = useZone();
  const counts = countCauses(buckets.flatMap((bucket) => bucket.causes));
  const shown = { from: buckets[0]?.from ?? latest, to: latest + bucketMs };
  const joinedAt = observedSince !== null && observedSince > shown.from ? observedSince : null;

  if (counts.length === 0) {
    return (
      <Panel
        title={title}
        testId="crash-history"
        flush
        summary={
          joinedAt === null ? (
            'None in the last hour'
          ) : (
            <>
              None seen; watching since <Time at={joinedAt} precision="minute" />
            </>
          )
        }
      >
        {null}
      </Panel>
    );
  }
  const ticks = countTicks(Math.max(...buckets.map((bucket) => bucket.causes.length)), 2);
  return (
    <Panel
      title={title}
      testId="crash-history"
      summary={`per ${formatDuration(bucketMs)}, over the last ${formatDuration(shown.to - shown.from)}`}
      actions={<CauseLegend counts={counts} chosen={chosen} onChoose={onChoose} />}
    >
      <BarChart
        responsive
        width="100%"
        height={96}
        data={buckets}
        title={title}
        margin={{ top: 6, right: 0, bottom: 0, left: 0 }}
        barCategoryGap="12%"
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...axisStyle}
          type="number"
          dataKey={middle}
          height={20}
          allowDataOverflow
          domain={[shown.from, shown.to]}
          ticks={clockTicks(shown, zone)}
          tickFormatter={(at: number) => formatTime(at, zone, 'minute')}
        />
        <YAxis {...axisStyle} width={30} ticks={ticks} interval={0} domain={[0, ticks.at(-1) ?? 1]} />
        {joinedAt !== null && <Unobserved span={{ from: shown.from, to: joinedAt }} />}
        <Tooltip
          isAnimationActive={false}
          cursor={false}
          wrapperStyle={{ zIndex: 5 }}
          content={({ label }) => (
            <BucketTooltip bucket={buckets.find((bucket) => middle(bucket) === label)} />
          )}
        />
        {counts
          .map(({ cause }) => cause)
          .sort()
          .map((cause) => (
            <Bar
              key={cause}
              stackId="crashes"
              isAnimationActive={false}
              dataKey={(bucket: CrashBucket) => bucket.causes.filter((other) => other === cause).length}
              shape={({ x, y, width, height }: BarShapeProps) => (
                <g>
                  {height > 0 && (
                    <rect
                      x={x}
                      y={y}
                      width={width}
                      height={height}
                      rx={1}
                      data-cause={cause}
                      cursor="pointer"
                      fill={causeColour(cause)}
                      opacity={chosen === null || chosen === cause ? 1 : 0.2}
                      onClick={() => onChoose(cause)}
                    />
                  )}
                </g>
              )}
            />
          ))}
      </BarChart>
    </Panel>
  );
}
