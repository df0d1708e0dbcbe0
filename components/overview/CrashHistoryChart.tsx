import { createContext, memo, useContext, type ReactNode } from 'react';
import {
  CartesianGrid,
  DefaultZIndexes,
  Line,
  LineChart,
  Tooltip,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
  ZIndexLayer,
} from 'recharts';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { axisStyle, TooltipCard, Unobserved } from '../charts/parts';
import { clockTicks, countTicks } from '../charts/scale';
import { causeColour, countCauses } from '../shared/causes';
import { formatTime } from '../shared/time';
import { Time, useZone } from '../shared/zone';
import type { CrashBucket } from './crash-buckets';

interface Content {
  buckets: CrashBucket[];
  chosen: CauseId | null;
  onChoose: (cause: CauseId) => void;
}

interface FrameProps {
  title: string;
  from: number;
  to: number;
  bucketMs: number;
  /** The end of the bucket of crashes from before whyz was watching. */
  earlierUntil: number | null;
}

/** Recharts takes as long to draw as the rest of the page, so a new crash reaches the bars past it. */
const ContentContext = createContext<Content>({ buckets: [], chosen: null, onChoose: () => undefined });

/** A bar takes this share of its bucket, up to a width in pixels. */
const barWidth = { share: 0.76, most: 28 };

function BucketTooltip({ at }: { at: number }): ReactNode {
  const bucket = useContext(ContentContext).buckets.find(({ from, to }) => from <= at && at < to);
  if (!bucket?.causes.length) return null;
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

function Bars(): ReactNode {
  const { buckets, chosen, onChoose } = useContext(ContentContext);
  const [xScale, yScale] = [useXAxisScale(), useYAxisScale()];
  if (!xScale || !yScale) return null;
  return buckets.flatMap(({ from, to, causes }) => {
    const [left = 0, right = 0] = [xScale(from), xScale(to)];
    const width = Math.min(barWidth.most, (right - left) * barWidth.share);
    const stack = causes.toSorted();
    return [...new Set(stack)].map((cause) => {
      const [bottom = 0, top = 0] = [yScale(stack.indexOf(cause)), yScale(stack.lastIndexOf(cause) + 1)];
      return (
        <rect
          key={`${from} ${cause}`}
          x={(left + right - width) / 2}
          y={top}
          width={width}
          height={bottom - top}
          rx={1}
          data-cause={cause}
          cursor="pointer"
          fill={causeColour(cause)}
          opacity={chosen === null || chosen === cause ? 1 : 0.2}
          onClick={() => onChoose(cause)}
        />
      );
    });
  });
}

const Frame = memo(function Frame({
  title,
  from,
  to,
  bucketMs,
  earlierUntil,
  top,
}: FrameProps & { top: number }): ReactNode {
  const { zone } = useZone();
  const stops = Array.from({ length: (to - from) / bucketMs }, (_, index) => ({
    at: from + (index + 0.5) * bucketMs,
    floor: 0,
  }));
  return (
    <LineChart
      responsive
      width="100%"
      height={96}
      data={stops}
      title={title}
      margin={{ top: 6, right: 0, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...axisStyle}
        type="number"
        dataKey="at"
        height={20}
        allowDataOverflow
        domain={[from, to]}
        ticks={clockTicks({ from: earlierUntil ?? from, to }, zone)}
        tickFormatter={(at: number) => formatTime(at, zone, to - from > 360_000 ? 'minute' : 'second')}
      />
      <YAxis {...axisStyle} width={30} ticks={countTicks(top, 2)} interval={0} domain={[0, top]} />
      {earlierUntil !== null && <Unobserved span={{ from, to: earlierUntil }} />}
      <Tooltip
        isAnimationActive={false}
        cursor={false}
        wrapperStyle={{ zIndex: 5 }}
        content={({ label }) => <BucketTooltip at={Number(label)} />}
      />
      {/* Unseen. It gives the pointer and the arrow keys a stop at each bucket. */}
      <Line dataKey="floor" stroke="none" dot={false} activeDot={false} isAnimationActive={false} />
      <ZIndexLayer zIndex={DefaultZIndexes.bar}>
        <Bars />
      </ZIndexLayer>
    </LineChart>
  );
});

/** Crashes in each bucket of time, stacked by cause. */
export function CrashHistoryChart({ buckets, chosen, onChoose, ...frame }: Content & FrameProps): ReactNode {
  const top = countTicks(Math.max(...buckets.map(({ causes }) => causes.length)), 2).at(-1) ?? 1;
  return (
    <ContentContext value={{ buckets, chosen, onChoose }}>
      <Frame {...frame} top={top} />
    </ContentContext>
  );
}
