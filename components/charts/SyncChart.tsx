import { useState, type ReactNode } from 'react';
import { Area, ComposedChart, Line } from 'recharts';
import { formatDuration, plural } from '../../lib/text/format';
import type { Based, Known } from '../../lib/view/basis';
import type { SourceLane, SyncDetail } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import { MoreButton } from '../shared/MoreButton';
import { Panel, PanelNote } from '../shared/Panel';
import { Unavailable } from '../shared/Unavailable';
import { VerdictIcon } from '../shared/verdict';
import { CountAxes } from './CountAxes';
import { Lane, LaneGroup, SpanMark } from './Lane';
import { groupLanes, laneHistory } from './lanes';
import { Caption, type TooltipRow } from './parts';
import { countTicks, formatCount } from './scale';
import type { TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';

const lanesAtFirst = 7;
const tones: Record<SourceLane['state'], Verdict> = {
  pending: 'starting',
  failing: 'failing',
  listed: 'starting',
  synced: 'healthy',
};

function laneStatus(lane: SourceLane, end: number): string {
  const length = formatDuration(Math.max(0, (lane.syncedAt ?? end) - lane.startedAt));
  if (lane.state === 'synced') return lane.syncedAt === null ? 'synced' : `synced in ${length}`;
  if (lane.state === 'failing') return 'failing';
  return lane.state === 'listed' ? 'listed, not yet synced' : `pending for ${length}`;
}

function ObjectCount({ objects }: { objects: Based<number> }): ReactNode {
  if (objects.basis === 'unknown') return <span title={objects.why}>count unknown</span>;
  return (
    <span title={objects.from} data-mark="objects">
      {objects.basis === 'inferred' && '≈ '}
      {formatCount(objects.value)} {objects.value === 1 ? 'object' : 'objects'}
    </span>
  );
}

function SourceRow({
  lane,
  axis,
  end,
}: {
  lane: SyncDetail['lanes'][number];
  axis: TimeAxis;
  end: number;
}): ReactNode {
  return (
    <Lane
      name={lane.source}
      aside={lane.objects && <ObjectCount objects={lane.objects} />}
      icon={<VerdictIcon verdict={tones[lane.state]} size={14} />}
      status={laneStatus(lane, end)}
      error={lane.state === 'failing' ? lane.error : null}
      data-mark="lane"
      data-source={lane.source}
      data-loop={lane.loop ?? undefined}
      data-state={lane.state}
    >
      {laneHistory(lane, end).map((span) => (
        <SpanMark
          key={span.state}
          span={span}
          axis={axis}
          tone={tones[span.state]}
          look={span.state === 'listed' ? 'outline' : 'solid'}
          data-mark="lane-span"
          data-source={lane.source}
          data-state={span.state}
        />
      ))}
    </Lane>
  );
}

function Steps({ steps, axis, end }: { steps: SyncDetail['steps']; axis: TimeAxis; end: number }): ReactNode {
  const [first] = steps;
  const last = steps.at(-1);
  const points =
    first && last
      ? [{ at: first.at, started: 0, synced: 0 }, ...steps, { ...last, at: Math.max(end, last.at) }]
      : [];
  const ticks = countTicks(Math.max(1, ...steps.map((step) => step.started)), 3);
  const series = { type: 'stepAfter', isAnimationActive: false, dot: false, activeDot: false } as const;
  return (
    <ComposedChart
      responsive
      width="100%"
      height={116}
      data={points}
      accessibilityLayer={false}
      margin={{ top: 8, right: 0, bottom: 8, left: 0 }}
    >
      <CountAxes axis={axis} ticks={ticks} />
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
    </ComposedChart>
  );
}

function Progress({ sync, axis, end }: { sync: Known<SyncDetail>; axis: TimeAxis; end: number }): ReactNode {
  const [all, setAll] = useState(false);
  const { lanes, steps, arrivingPerSecond } = sync.value;
  if (lanes.length === 0) return <PanelNote>This run has started no informer.</PanelNote>;

  function describe(at: number): TooltipRow[] {
    const step = steps.findLast((candidate) => candidate.at <= at);
    if (step === undefined) return [{ label: 'No informer started yet', value: '' }];
    return [
      { label: 'Informers synced', value: String(step.synced), colour: 'var(--healthy)' },
      { label: 'Informers started', value: String(step.started), colour: 'var(--muted)' },
    ];
  }

  return (
    <>
      <TimeFrame axis={axis} label="Informers synced out of those started, over time" describe={describe}>
        <Steps steps={steps} axis={axis} end={end} />
        {groupLanes(lanes, all ? lanes.length : lanesAtFirst).map((group) => (
          <LaneGroup
            key={group.loop}
            title={`${group.loop === null ? 'No controller named' : `Controller ${group.loop}`} · ${group.synced}/${group.started} synced`}
          >
            {group.lanes.map((lane, index) => (
              <SourceRow key={`${lane.source} ${index}`} lane={lane} axis={axis} end={end} />
            ))}
          </LaneGroup>
        ))}
      </TimeFrame>
      {lanes.length > lanesAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show all {lanes.length} informers
        </MoreButton>
      )}
      {arrivingPerSecond !== null && arrivingPerSecond > 0 && (
        <p data-mark="arriving">
          Handlers were still queueing{' '}
          <strong>
            {arrivingPerSecond < 10
              ? Number(arrivingPerSecond.toPrecision(2))
              : formatCount(arrivingPerSecond)}{' '}
            items a second
          </strong>{' '}
          at the last reading.
        </p>
      )}
      <Caption>
        Informers synced (solid) out of those started (dashed), counted once for each controller that waits on
        them. {sync.basis === 'inferred' ? 'Inferred from' : 'From'} {sync.from}.
      </Caption>
    </>
  );
}

/** `endedAt` stops the lanes where the process stopped. */
export function SyncChart({
  sync,
  axis,
  endedAt,
}: {
  sync: Based<SyncDetail>;
  axis: TimeAxis;
  endedAt: number | null;
}): ReactNode {
  const lanes = sync.value?.lanes ?? [];
  const synced = lanes.filter((lane) => lane.state === 'synced').length;
  return (
    <Panel
      title="Informer sync progress"
      testId="sync-chart"
      summary={lanes.length > 0 && `${synced} of ${plural(lanes.length, 'informer')} synced`}
    >
      {sync.basis === 'unknown' ? (
        <Unavailable value={sync} />
      ) : (
        <Progress sync={sync} axis={axis} end={endedAt ?? axis.present} />
      )}
    </Panel>
  );
}
