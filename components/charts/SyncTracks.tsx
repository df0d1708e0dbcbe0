import { IconCircleMinus, IconHourglass, IconTrendingUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Based } from '../../lib/view/basis';
import type { InformerSync } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import type { Deadline } from '../../lib/view/phases';
import { describeDeadline, isNear } from '../shared/time';
import { VerdictIcon } from '../shared/verdict';
import { DueLine } from './DeadlineRow';
import { describeForecast, isLate, type Forecast } from './forecast';
import { informerHistory, informerStatus, type Lane } from './informers';
import { formatCount, percentOf } from './scale';
import type { TimeAxis } from './time-axis';
import { SpanMark, Track } from './Track';

const tones: Record<InformerSync['state'], Verdict> = {
  pending: 'starting',
  failing: 'failing',
  listed: 'starting',
  synced: 'healthy',
};

function ObjectCount({ objects }: { objects: Based<number> }): ReactNode {
  if (objects.basis === 'unknown') return <span title={objects.why}>count unknown</span>;
  return (
    <span title={objects.from} data-mark="objects">
      {objects.basis === 'inferred' && '≈ '}
      {formatCount(objects.value)} {objects.value === 1 ? 'object' : 'objects'}
    </span>
  );
}

export function InformerTrack({
  informer,
  axis,
  endedAt,
  namesLoop,
  timesUnknown,
}: {
  informer: Lane;
  axis: TimeAxis;
  endedAt: number | null;
  namesLoop: boolean;
  timesUnknown: boolean;
}): ReactNode {
  const { source, state, loop, timedOut, syncedAt, objects, error } = informer;
  const end = endedAt ?? axis.present;
  const toneOf = (of: InformerSync['state']): Verdict => {
    if (tones[of] !== 'starting' || state === 'synced') return tones[of];
    return timedOut ? 'failing' : endedAt === null ? 'starting' : 'unknown';
  };
  const tone = toneOf(state);
  // It synced somewhere in this stretch, so a solid bar would overstate the wait.
  const isUntimed = state === 'synced' && syncedAt === null;
  return (
    <Track
      name={source}
      aside={objects && <ObjectCount objects={objects} />}
      icon={
        tone === 'unknown' ? (
          <IconCircleMinus size={14} color="var(--muted)" aria-hidden />
        ) : (
          <VerdictIcon verdict={tone} size={14} />
        )
      }
      tone={tone === 'failing' ? tone : undefined}
      status={[
        informerStatus(informer, end, { hasEnded: endedAt !== null, timesUnknown }),
        namesLoop && loop && `controller ${loop}`,
        state === 'failing' && error,
      ]
        .filter(Boolean)
        .join(' · ')}
      indent={percentOf(informer.startedAt, axis)}
      data-mark="informer"
      data-source={source}
      data-loop={loop ?? undefined}
      data-state={state}
      data-timed-out={timedOut && 'true'}
    >
      {informerHistory(informer, end).map((span) => (
        <SpanMark
          key={span.state}
          span={span}
          axis={axis}
          tone={isUntimed ? 'healthy' : toneOf(span.state)}
          look={
            isUntimed ||
            span.state === 'listed' ||
            (timesUnknown && state === 'synced' && span.state === 'pending')
              ? 'outline'
              : 'solid'
          }
          data-mark="informer-span"
          data-source={source}
          data-state={span.state}
        />
      ))}
    </Track>
  );
}

export function TimeoutTrack({ timeout, axis }: { timeout: Deadline; axis: TimeAxis }): ReactNode {
  const { label, basis, startedAt, stoppedAt, dueAt } = timeout;
  const tone = isNear(timeout, axis.present) ? 'at-risk' : 'unknown';
  return (
    <Track
      name={label}
      aside={basis === 'inferred' && <span title={timeout.from}>assumed</span>}
      icon={<IconHourglass size={14} color="var(--muted)" aria-hidden />}
      tone={tone}
      status={
        describeDeadline(timeout, axis.present) +
        (stoppedAt === null && dueAt > axis.to ? ', due beyond this chart →' : '')
      }
      indent={percentOf(startedAt, axis)}
      overlay={<DueLine at={dueAt} axis={axis} />}
      data-mark="sync-timeout"
    >
      <SpanMark axis={axis} span={{ from: startedAt, to: dueAt }} tone={tone} look="track" />
      <SpanMark
        axis={axis}
        span={{ from: startedAt, to: Math.min(stoppedAt ?? axis.present, dueAt) }}
        tone={tone}
      />
    </Track>
  );
}

export function ForecastTrack({
  forecast,
  timeout,
  axis,
}: {
  forecast: Forecast;
  timeout: Deadline | undefined;
  axis: TimeAxis;
}): ReactNode {
  const { endsAt } = forecast.value;
  const tone = isLate(forecast, timeout) || endsAt <= axis.present ? 'at-risk' : 'starting';
  return (
    <Track
      name="Forecast"
      aside="inferred"
      icon={<IconTrendingUp size={14} color="var(--muted)" aria-hidden />}
      tone={tone}
      status={describeForecast(forecast, timeout, axis.present) + (endsAt > axis.to ? ' →' : '')}
      indent={percentOf(axis.present, axis)}
      data-mark="forecast"
    >
      {endsAt > axis.present && (
        <SpanMark axis={axis} span={{ from: axis.present, to: endsAt }} tone={tone} look="outline" />
      )}
    </Track>
  );
}
