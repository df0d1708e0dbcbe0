import { memo, type ReactNode } from 'react';
import {
  CartesianGrid,
  Scatter,
  ScatterChart,
  Tooltip,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
  type ScatterShapeProps,
} from 'recharts';
import { formatDuration, plural } from '../../lib/text/format';
import type { AttemptSummary, ControllerDetail } from '../../lib/view/detail';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { causeColour, countCauses } from '../shared/causes';
import { Panel, PanelNote } from '../shared/Panel';
import { formatTime } from '../shared/time';
import { describeRestarts } from '../../lib/view/summary-rollout';
import { Time, useZone } from '../shared/zone';
import { useStream } from '../stream/hooks';
import { CauseLegend } from './CauseLegend';
import { axisStyle, Caption, TooltipCard, Unobserved } from './parts';
import styles from './parts.module.css';
import { clockTicks, durationTicks, formatOffset } from './scale';

const barPixels = { width: 12, leastHeight: 6 };
const roomForBackOffLabel = 44;

interface Crash {
  attempt: AttemptSummary;
  cause: CauseId;
  endedAt: number;
  /** Null when the start was not seen. */
  ranMs: number | null;
}

function toCrashes(attempts: AttemptSummary[]): Crash[] {
  return attempts.flatMap((attempt) => {
    const { state, startedAt, endedAt, cause } = attempt;
    if (state !== 'crashed' || endedAt === null) return [];
    return [
      {
        attempt,
        cause: cause?.id ?? 'unknown',
        endedAt,
        ranMs: startedAt === null ? null : Math.max(0, endedAt - startedAt),
      },
    ];
  });
}

function CrashMark({
  crash,
  focused,
  onChoose,
}: {
  crash: Crash;
  focused: boolean;
  onChoose: (attempt: string) => void;
}): ReactNode {
  const xScale = useXAxisScale();
  const yScale = useYAxisScale();
  const x = (at: number): number => xScale?.(at) ?? 0;
  const { attempt, endedAt, cause } = crash;
  const ground = yScale?.(0) ?? 0;
  const height = Math.max(barPixels.leastHeight, ground - (yScale?.(crash.ranMs ?? 0) ?? 0));
  const right = x(endedAt) + barPixels.width / 2;
  const retry = x(endedAt + (attempt.backOffMs ?? 0));
  return (
    <g cursor="pointer" onClick={() => onChoose(attempt.id)}>
      {attempt.backOffMs !== null && (
        <g data-mark="back-off" data-ms={attempt.backOffMs}>
          <line
            x1={right}
            x2={Math.max(right, retry)}
            y1={ground - 3}
            y2={ground - 3}
            stroke="var(--muted)"
            strokeWidth={1.5}
            strokeDasharray="2 3"
          />
          {retry - right > roomForBackOffLabel && (
            <text x={(right + retry) / 2} y={ground - 9} textAnchor="middle" className={styles.label}>
              {formatDuration(attempt.backOffMs)}
            </text>
          )}
        </g>
      )}
      <rect
        data-mark="crash"
        data-cause={cause}
        data-attempt={attempt.id}
        x={right - barPixels.width}
        y={ground - height}
        width={barPixels.width}
        height={height}
        rx={2}
        fill={causeColour(cause)}
        fillOpacity={focused ? 1 : 0.55}
        stroke={causeColour(cause)}
        strokeWidth={1.5}
      />
    </g>
  );
}

function CrashTooltip({ crash }: { crash: Crash | undefined }): ReactNode {
  if (crash === undefined) return null;
  const { exit, backOffMs, pod } = crash.attempt;
  return (
    <TooltipCard
      title={
        <>
          Ended <Time at={crash.endedAt} />
        </>
      }
      rows={[
        {
          label: causeLabels[crash.cause],
          value: exit ? `exit ${exit.code}` : '',
          colour: causeColour(crash.cause),
        },
        { label: 'Ran for', value: crash.ranMs === null ? 'unknown' : formatDuration(crash.ranMs) },
        { label: 'Back-off', value: backOffMs === null ? 'not seen' : formatDuration(backOffMs) },
        { label: pod, value: '' },
      ]}
    />
  );
}

interface CrashChartProps {
  detail: ControllerDetail;
  onChoose: (attempt: string) => void;
}

function Runs({ crashes, detail, onChoose }: CrashChartProps & { crashes: Crash[] }): ReactNode {
  const { zone } = useZone();
  const observedSince = useStream((view) => view.source?.observedSince ?? null);
  const first = Math.min(...crashes.map((crash) => crash.endedAt - (crash.ranMs ?? 0)));
  const last = Math.max(...crashes.map((crash) => crash.endedAt + (crash.attempt.backOffMs ?? 0)));
  const margin = Math.max(1000, (last - first) * 0.04);
  const span = { from: first - margin, to: last + margin };
  const length = span.to - span.from;
  const precision = length > 86_400_000 ? 'day' : length > 360_000 ? 'minute' : 'second';
  const ticks = durationTicks(Math.max(1000, ...crashes.map((crash) => crash.ranMs ?? 0)), 3);
  return (
    <ScatterChart
      responsive
      width="100%"
      height={160}
      title="Crashed runs over time, by cause"
      margin={{ top: 8, right: 0, bottom: 0, left: 0 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...axisStyle}
        type="number"
        dataKey="endedAt"
        height={22}
        domain={[span.from, span.to]}
        ticks={clockTicks(span, zone)}
        minTickGap={12}
        tickFormatter={(at: number) => formatTime(at, zone, precision)}
      />
      <YAxis
        {...axisStyle}
        type="number"
        dataKey={(crash: Crash) => crash.ranMs ?? 0}
        width={56}
        ticks={ticks}
        interval={0}
        domain={[0, ticks.at(-1) ?? 1]}
        tickFormatter={formatOffset}
      />
      {observedSince !== null && (
        <Unobserved span={{ from: span.from, to: Math.min(span.to, observedSince) }} />
      )}
      <Tooltip
        isAnimationActive={false}
        cursor={false}
        content={({ payload }) => <CrashTooltip crash={payload[0]?.payload as Crash | undefined} />}
      />
      <Scatter
        data={crashes}
        isAnimationActive={false}
        shape={({ payload }: ScatterShapeProps) => {
          const crash = payload as Crash;
          return (
            <CrashMark crash={crash} focused={crash.attempt.id === detail.focus?.id} onChoose={onChoose} />
          );
        }}
      />
    </ScatterChart>
  );
}

/** Spans all of the controller's attempts, so it has a clock axis of its own. */
export const CrashChart = memo(function CrashChart({ detail, onChoose }: CrashChartProps): ReactNode {
  const crashes = toCrashes(detail.attempts);
  return (
    <Panel title="CrashLoopBackOff causes" testId="crash-chart" summary={describeRestarts(detail)}>
      {crashes.length === 0 ? (
        <PanelNote>
          {detail.restarts === 0
            ? 'No crash seen.'
            : `whyz could examine none of the ${plural(detail.restarts, 'earlier run')}.`}
        </PanelNote>
      ) : (
        <>
          <CauseLegend counts={countCauses(crashes.map((crash) => crash.cause))} />
          <Runs crashes={crashes} detail={detail} onChoose={onChoose} />
          <Caption>
            Each bar is a crash, as tall as its run lasted. Dotted lines are the waits before a restart.
          </Caption>
        </>
      )}
    </Panel>
  );
});
