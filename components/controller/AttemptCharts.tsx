import { Button, SegmentedControl } from '@mantine/core';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { followCurrent, type AttemptDetail, type ControllerDetail } from '../../lib/view/detail';
import { traitsOf } from '../../lib/view/finding';
import { CrashChart } from '../charts/CrashChart';
import { CursorProvider } from '../charts/cursor';
import { QueueChart } from '../charts/QueueChart';
import { ReadyzStrips } from '../charts/ReadyzStrips';
import { SyncChart } from '../charts/SyncChart';
import { attemptAxis, startupBegin, startupEnd, syncTimeout } from '../charts/time-axis';
import { Timeline } from '../charts/Timeline';
import { leadFinding } from '../shared/findings';
import { Tag } from '../shared/Tag';
import { replaceParams } from '../shared/url';
import { Time } from '../shared/zone';
import { useNow } from '../stream/hooks';
import { describeOutcome, lookOf } from './attempt-state';
import styles from './AttemptCharts.module.css';
import { goneLabel } from './gone';
import { chooseAttempt } from './navigation';
import { roleOfRun } from './run-names';
import { StackPanel } from './StackPanel';

/** Zooming in on the start is offered once it takes less than this share of the run. */
const zoomBelowShare = 0.5;

/** Whether the start says more about this attempt than its present does. */
function startMatters({ cause, warnings }: AttemptDetail): boolean {
  return cause === null && warnings.some((warning) => traitsOf(warning).isAboutStart);
}

/** With nothing `chosen`, the page shows the run that is diagnosed, or else the current one. */
function RunButtons({ detail, chosen }: { detail: ControllerDetail; chosen: string | null }): ReactNode {
  const { currentAttempt: current, focus } = detail;
  const diagnosed = leadFinding(detail)?.attempt;
  const isFollowing = chosen === followCurrent || (chosen === null && focus?.id === current);
  return (
    <>
      {current && !isFollowing && (
        <Button variant="default" size="compact-xs" onClick={() => chooseAttempt(followCurrent)}>
          {goneLabel(detail) ? 'Show the last run' : 'Follow the current run'}
        </Button>
      )}
      {chosen !== null && diagnosed && diagnosed !== focus?.id && (
        <Button variant="default" size="compact-xs" onClick={() => chooseAttempt(null)}>
          Show the diagnosed run
        </Button>
      )}
    </>
  );
}

/** The panels of one run, on one time axis. Their order is the same for every run and finding. */
export function AttemptCharts({
  detail,
  attempt,
  chosen,
  children,
}: {
  detail: ControllerDetail;
  attempt: AttemptDetail;
  /** The address's `attempt`. */
  chosen: string | null;
  children: ReactNode;
}): ReactNode {
  const now = useNow();
  const from = startupBegin(attempt);
  const canZoom =
    (startupEnd(attempt) ?? Infinity) - from < ((attempt.window.to ?? now) - from) * zoomBelowShare;
  const range = useSearchParams().get('range') ?? (startMatters(attempt) ? 'startup' : 'run');
  const startupOnly = range === 'startup' && canZoom;
  const axis = attemptAxis(attempt, now, startupOnly);
  const { exit } = attempt;
  const role = roleOfRun(detail, attempt.id);
  return (
    <CursorProvider>
      <div className={styles.heading} data-testid="focus" data-attempt={attempt.id}>
        <h2>
          Run {attempt.restart + 1} of container {attempt.container}
        </h2>
        {goneLabel(detail) && attempt.endedAt === null ? (
          <Tag>was {describeOutcome(attempt)}</Tag>
        ) : (
          <Tag tone={lookOf(attempt).tone}>{describeOutcome(attempt)}</Tag>
        )}
        {role && <Tag>{role}</Tag>}
        <span className={styles.spacer} />
        <RunButtons detail={detail} chosen={chosen} />
        {canZoom && (
          <SegmentedControl
            size="xs"
            my={-4}
            aria-label="Time range"
            value={startupOnly ? 'startup' : 'run'}
            onChange={(next) => replaceParams({ range: next })}
            data={[
              { value: 'run', label: from < attempt.window.from ? 'Recent' : 'Whole run' },
              { value: 'startup', label: 'Startup' },
            ]}
          />
        )}
        <p>
          {attempt.pod}
          {exit && ` · exit ${exit.code}${exit.reason ? ` (${exit.reason})` : ''}`} · charts start at{' '}
          <Time at={axis.from} precision="full" />
          {axis.unobserved.length > 0 && (
            <>
              {' '}
              · <i className={styles.hatch} /> not observed
            </>
          )}
        </p>
      </div>
      <SyncChart sync={attempt.sync} axis={axis} endedAt={attempt.endedAt} timeout={syncTimeout(attempt)} />
      <QueueChart queues={attempt.queues} axis={axis} />
      <CrashChart detail={detail} axis={axis} onChoose={chooseAttempt} />
      <Timeline attempt={attempt} axis={axis} now={now} />
      {children}
      {attempt.stack && <StackPanel key={attempt.id} stack={attempt.stack} />}
      <ReadyzStrips checks={attempt.checks} axis={axis} />
    </CursorProvider>
  );
}
