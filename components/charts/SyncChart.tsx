import { useState, type ReactNode } from 'react';
import { Area, ComposedChart, Line } from 'recharts';
import { formatDuration, plural } from '../../lib/text/format';
import type { Based, Known } from '../../lib/view/basis';
import type { InformerSync, SyncDetail } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import { MoreButton } from '../shared/MoreButton';
import { Panel, PanelNote } from '../shared/Panel';
import { Unavailable } from '../shared/Unavailable';
import { VerdictIcon } from '../shared/verdict';
import { CountAxes } from './CountAxes';
import { Track, LoopInformers, SpanMark } from './Track';
import { groupByLoop, informerHistory } from './informers';
import { Caption, type TooltipRow } from './parts';
import { countTicks, formatCount } from './scale';
import type { TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';

const informersAtFirst = 7;
const tones: Record<InformerSync['state'], Verdict> = {
  pending: 'starting',
  failing: 'failing',
  listed: 'starting',
  synced: 'healthy',
};

function informerStatus(informer: InformerSync, end: number): string {
  const length = formatDuration(Math.max(0, (informer.syncedAt ?? end) - informer.startedAt));
  if (informer.state === 'synced') return informer.syncedAt === null ? 'synced' : `synced in ${length}`;
  if (informer.state === 'failing') return 'failing';
  return informer.state === 'listed' ? 'listed, not yet synced' : `pending for ${length}`;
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
  informer,
  axis,
  end,
}: {
  informer: SyncDetail['lanes'][number];
  axis: TimeAxis;
  end: number;
}): ReactNode {
  return (
    <Track
      name={informer.source}
      aside={informer.objects && <ObjectCount objects={informer.objects} />}
      icon={<VerdictIcon verdict={tones[informer.state]} size={14} />}
      status={informerStatus(informer, end)}
      error={informer.state === 'failing' ? informer.error : null}
      data-mark="informer"
      data-source={informer.source}
      data-loop={informer.loop ?? undefined}
      data-state={informer.state}
    >
      {informerHistory(informer, end).map((span) => (
        <SpanMark
          key={span.state}
          span={span}
          axis={axis}
          tone={tones[span.state]}
          look={span.state === 'listed' ? 'outline' : 'solid'}
          data-mark="informer-span"
          data-source={informer.source}
          data-state={span.state}
        />
      ))}
    </Track>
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
  const { lanes: informers, steps, arrivingPerSecond } = sync.value;
  if (informers.length === 0) return <PanelNote>This run has started no informer.</PanelNote>;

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
        {groupByLoop(informers, all ? informers.length : informersAtFirst).map((group) => (
          <LoopInformers
            key={group.loop}
            title={`${group.loop === null ? 'No controller named' : `Controller ${group.loop}`} · ${group.synced}/${group.started} synced`}
          >
            {group.informers.map((informer, index) => (
              <SourceRow key={`${informer.source} ${index}`} informer={informer} axis={axis} end={end} />
            ))}
          </LoopInformers>
        ))}
      </TimeFrame>
      {informers.length > informersAtFirst && (
        <MoreButton expanded={all} onToggle={() => setAll(!all)}>
          Show all {informers.length} informers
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

/** `endedAt` stops the informers where the process stopped. */
export function SyncChart({
  sync,
  axis,
  endedAt,
}: {
  sync: Based<SyncDetail>;
  axis: TimeAxis;
  endedAt: number | null;
}): ReactNode {
  const informers = sync.value?.lanes ?? [];
  const synced = informers.filter((informer) => informer.state === 'synced').length;
  return (
    <Panel
      title="Informer sync progress"
      testId="sync-chart"
      summary={informers.length > 0 && `${synced} of ${plural(informers.length, 'informer')} synced`}
    >
      {sync.basis === 'unknown' ? (
        <Unavailable value={sync} />
      ) : (
        <Progress sync={sync} axis={axis} end={endedAt ?? axis.present} />
      )}
    </Panel>
  );
}
