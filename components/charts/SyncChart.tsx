import { useState, type ReactNode } from 'react';
import { Area, Line } from 'recharts';
import { listOf, plural } from '../../lib/text/format';
import type { Based, Known } from '../../lib/view/basis';
import type { SyncDetail } from '../../lib/view/detail';
import type { Deadline } from '../../lib/view/phases';
import { MoreButton } from '../shared/MoreButton';
import { ChartPanel, NoSignal } from './ChartPanel';
import { CountPlot } from './CountPlot';
import { informersToShow, type Lane } from './informers';
import { Caption, type TooltipRow } from './parts';
import styles from './parts.module.css';
import { countTicks, formatCount } from './scale';
import { ForecastTrack, InformerTrack, TimeoutTrack } from './SyncTracks';
import type { TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';

/** For informers and the forecast, so that the three charts fit a screen. */
const rowsAtFirst = 5;

interface SyncChartProps {
  sync: Based<SyncDetail>;
  axis: TimeAxis;
  /** Stops the informers where the process stopped. */
  endedAt: number | null;
  timeout?: Deadline;
}

function Steps({ steps, axis, end }: { steps: SyncDetail['steps']; axis: TimeAxis; end: number }): ReactNode {
  const [first] = steps;
  const last = steps.at(-1);
  const points =
    first && last
      ? [{ at: first.at, started: 0, synced: 0 }, ...steps, { ...last, at: Math.max(end, last.at) }]
      : [];
  const ticks = countTicks(Math.max(1, ...steps.map((step) => step.started)), 2);
  const series = { type: 'stepAfter', isAnimationActive: false, dot: false, activeDot: false } as const;
  return (
    <>
      <ul className={styles.seriesKey}>
        <li data-series="started">Informers started</li>
        <li data-series="synced">Informers synced</li>
      </ul>
      <CountPlot axis={axis} ticks={ticks} data={points} height={52}>
        <Line
          {...series}
          dataKey="started"
          data-series="started"
          stroke="var(--muted)"
          strokeWidth={1.5}
          strokeDasharray="4 3"
        />
        <Area
          {...series}
          dataKey="synced"
          data-series="synced"
          stroke="var(--healthy)"
          strokeWidth={2}
          fill="var(--healthy)"
          fillOpacity={0.12}
        />
      </CountPlot>
    </>
  );
}

function Progress({ sync, axis, endedAt, timeout }: SyncChartProps & { sync: Known<SyncDetail> }): ReactNode {
  const [all, setAll] = useState(false);
  const { lanes: informers, steps, arrivingPerSecond: rate, timesUnknown = false } = sync.value;
  const isOver = informers.every(({ state }) => state === 'synced');
  const isUnderWay = endedAt === null && !isOver;
  const forecast = isUnderWay ? sync.value.forecast : undefined;
  const informersAtFirst = rowsAtFirst - (forecast ? 1 : 0);
  const isFailing = informers.some(({ state }) => state === 'failing');
  const namesLoops = informers.some(({ loop }) => loop !== informers[0]?.loop);

  function describe(at: number): TooltipRow[] {
    const step = steps.findLast((candidate) => candidate.at <= at);
    if (step === undefined) return [{ label: 'No informer started yet', value: '' }];
    return [
      {
        label: 'Informers synced',
        value: timesUnknown ? `at least ${step.synced}` : String(step.synced),
        colour: 'var(--healthy)',
      },
      { label: 'Informers started', value: String(step.started), colour: 'var(--muted)' },
    ];
  }

  return (
    <>
      <TimeFrame axis={axis} label="Informers synced out of those started, over time" describe={describe}>
        {!timesUnknown && <Steps steps={steps} axis={axis} end={endedAt ?? axis.present} />}
        <ul>
          {informersToShow(informers, all ? Infinity : informersAtFirst).map((informer, index) => (
            <InformerTrack
              key={`${informer.source} ${index}`}
              informer={informer}
              axis={axis}
              endedAt={endedAt}
              namesLoop={namesLoops}
              timesUnknown={timesUnknown}
            />
          ))}
          {timeout && !isOver && <TimeoutTrack timeout={timeout} axis={axis} />}
          {forecast && <ForecastTrack forecast={forecast} timeout={timeout} axis={axis} />}
        </ul>
      </TimeFrame>
      <Caption>
        {informers.length > informersAtFirst && (
          <MoreButton expanded={all} onToggle={() => setAll(!all)}>
            Show all {informers.length} informers
          </MoreButton>
        )}
        {forecast && <strong>Forecast inferred: {forecast.from}. </strong>}
        {isUnderWay && isFailing && <strong>The sync cannot finish while an informer fails. </strong>}
        {isUnderWay && !isFailing && !forecast && 'No basis for a forecast. '}
        {rate !== null && rate > 0 && (
          <span data-mark="arriving">
            Handlers were still queueing{' '}
            <strong>{rate < 10 ? Number(rate.toPrecision(2)) : formatCount(rate)} items a second</strong>
            .{' '}
          </span>
        )}
        Progress {sync.basis === 'inferred' && 'inferred '}from {sync.from}.
      </Caption>
    </>
  );
}

/** What holds, or held, the sync up. Only evidence singles an informer out. */
function describeWait(unsynced: Lane[], hasEnded: boolean): string {
  const kinds = (informers: Lane[]): string => listOf([...new Set(informers.map(({ source }) => source))]);
  const timedOut = unsynced.filter((informer) => informer.timedOut);
  const failing = unsynced.filter(({ state }) => state === 'failing');
  if (timedOut.length > 0) return `Timed out on ${kinds(timedOut)}`;
  return `${hasEnded ? 'Ended while waiting' : 'Waiting'} on ${kinds(failing.length > 0 ? failing : unsynced)}`;
}

export function SyncChart({ sync, ...props }: SyncChartProps): ReactNode {
  const panel = { title: 'Informer sync progress', testId: 'sync-chart' };
  if (sync.basis === 'unknown') return <ChartPanel {...panel} summary={<NoSignal value={sync} />} />;
  const { lanes: informers } = sync.value;
  if (informers.length === 0) return <ChartPanel {...panel} summary="This run has started no informer." />;
  const unsynced = informers.filter(({ state }) => state !== 'synced');
  return (
    <ChartPanel
      {...panel}
      summary={
        <>
          {informers.length - unsynced.length} of {plural(informers.length, 'informer')} synced
          {unsynced.length > 0 && <strong> · {describeWait(unsynced, props.endedAt !== null)}</strong>}
        </>
      }
    >
      <Progress sync={sync} {...props} />
    </ChartPanel>
  );
}
