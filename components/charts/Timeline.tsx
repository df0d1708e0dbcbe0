import { useState, type ReactNode } from 'react';
import { formatDuration, plural } from '../../lib/text/format';
import type { AttemptDetail } from '../../lib/view/detail';
import type { Verdict } from '../../lib/view/entry';
import { phaseLabels, type Phase } from '../../lib/view/phases';
import { MoreButton } from '../shared/MoreButton';
import { Panel, PanelNote } from '../shared/Panel';
import { Unavailable } from '../shared/Unavailable';
import { isAtWork, VerdictIcon } from '../shared/verdict';
import { BaselineKey, baselineLength, BaselineMark } from './BaselineMark';
import { DeadlineRow } from './DeadlineRow';
import { GapRow, MomentRow, WaiterRow } from './FindingRows';
import { SpanMark } from './Track';
import { Caption, type TooltipRow } from './parts';
import { percentOf } from './scale';
import { startupBegin, type TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';
import styles from './Timeline.module.css';

const waitersAtFirst = 5;

function phaseTone(phase: Phase): Verdict {
  if (phase.outcome === 'failed') return 'failing';
  if (phase.outcome === 'done') return 'unknown';
  return isAtWork(phase) ? 'healthy' : 'starting';
}

function phaseLength(phase: Phase, axis: TimeAxis): string {
  const ms = (phase.endedAt ?? axis.present) - phase.startedAt;
  // Kubernetes keeps whole seconds, so no length at all only means a short one.
  if (ms <= 0) return '< 1 s';
  const length = formatDuration(ms);
  return phase.basis === 'inferred' ? `≈ ${length}` : length;
}

/** `wasMs` is the phase's length in the last good revision. */
function PhaseRow({
  phase,
  wasMs,
  axis,
}: {
  phase: Phase;
  wasMs: number | undefined;
  axis: TimeAxis;
}): ReactNode {
  return (
    <li className={wasMs === undefined ? styles.row : `${styles.row} ${styles.compared}`} title={phase.from}>
      <p className={styles.label}>
        <span>{phaseLabels[phase.id]}</span>
        {phase.outcome !== 'done' && <VerdictIcon verdict={phaseTone(phase)} size={13} labelled />}
        <b>
          {phaseLength(phase, axis)}
          {wasMs !== undefined && <small>was {baselineLength(wasMs)}</small>}
        </b>
      </p>
      <svg aria-hidden>
        {wasMs !== undefined && <BaselineMark phase={phase} ms={wasMs} axis={axis} />}
        <SpanMark
          axis={axis}
          span={{ from: phase.startedAt, to: phase.endedAt ?? axis.present }}
          tone={phaseTone(phase)}
          look={phase.basis === 'inferred' ? 'outline' : 'solid'}
          data-mark="phase"
          data-phase={phase.id}
          data-outcome={phase.outcome}
          data-basis={phase.basis}
        />
      </svg>
    </li>
  );
}

function ReadyMark({ at, begin, axis }: { at: number; begin: number; axis: TimeAxis }): ReactNode {
  if (at < axis.from || at > axis.to) return null;
  const left = percentOf(at, axis);
  return (
    <div className={styles.overlay}>
      <div className={styles.ready} style={{ left: `${left}%` }} data-mark="ready" data-flipped={left > 50}>
        <span>Ready after {formatDuration(at - begin)}</span>
      </div>
    </div>
  );
}

export function Timeline({
  attempt,
  axis,
  now,
}: {
  attempt: AttemptDetail;
  axis: TimeAxis;
  now: number;
}): ReactNode {
  const { phases, deadlines, readyAt, gaps, marks, waiters, baseline } = attempt;
  const [allWaiters, setAllWaiters] = useState(false);
  const waiting = waiters?.value?.pods ?? [];
  const begin = startupBegin(attempt);
  const inferences = [
    ...phases
      .filter((phase) => phase.basis === 'inferred')
      .map((phase) => `${phaseLabels[phase.id]} is inferred from ${phase.from}.`),
    ...deadlines
      .filter((deadline) => deadline.basis === 'inferred')
      .map((deadline) => `${deadline.label} comes from ${deadline.from}.`),
  ];
  const describe = (at: number): TooltipRow[] =>
    phases
      .filter((phase) => phase.startedAt <= at && at <= (phase.endedAt ?? axis.present))
      .flatMap((phase) => [
        { label: phaseLabels[phase.id], value: phaseLength(phase, axis) },
        { label: `From ${phase.from}`, value: '' },
      ]);

  return (
    <Panel title="Startup timeline" testId="timeline" summary={readyAt === null && 'Not seen Ready'}>
      {phases.length + deadlines.length + gaps.length + marks.length === 0 ? (
        <PanelNote>whyz has no evidence of how this start went.</PanelNote>
      ) : (
        <TimeFrame axis={axis} label="Phases and deadlines of this start" keepsGutter describe={describe}>
          <ul className={styles.rows} data-has-ready={readyAt !== null}>
            {phases.map((phase) => (
              <PhaseRow
                key={`${phase.id} ${phase.startedAt}`}
                phase={phase}
                wasMs={baseline?.phases.find(({ id }) => id === phase.id)?.ms}
                axis={axis}
              />
            ))}
            {gaps.map((gap) => (
              <GapRow key={`${gap.label} ${gap.from}`} gap={gap} axis={axis} />
            ))}
            {marks
              .toSorted((a, b) => a.at - b.at)
              .map((mark, index) => (
                <MomentRow key={index} mark={mark} begin={begin} axis={axis} />
              ))}
            {deadlines.map((deadline) => (
              <DeadlineRow
                key={`${deadline.id} ${deadline.startedAt}`}
                deadline={deadline}
                axis={axis}
                now={now}
              />
            ))}
          </ul>
          {waiters?.value && waiting.length > 0 && (
            <div data-testid="waiters">
              <h3 className={styles.subheading}>
                <span>
                  {plural(waiters.value.total, 'pod')} waited on node {waiters.value.node}
                </span>
              </h3>
              <ul>
                {waiting.slice(0, allWaiters ? undefined : waitersAtFirst).map((pod) => (
                  <WaiterRow key={`${pod.namespace}/${pod.name}`} pod={pod} axis={axis} />
                ))}
              </ul>
            </div>
          )}
          {readyAt !== null && <ReadyMark at={readyAt} begin={begin} axis={axis} />}
        </TimeFrame>
      )}
      {waiting.length > waitersAtFirst && (
        <MoreButton expanded={allWaiters} onToggle={() => setAllWaiters(!allWaiters)}>
          Show the {waiting.length} pods that waited longest
        </MoreButton>
      )}
      {waiters?.basis === 'unknown' && <Unavailable title="Waiting pods unknown" value={waiters} />}
      {baseline && (
        <Caption>
          <BaselineKey baseline={baseline} phases={phases} />
        </Caption>
      )}
      {inferences.length > 0 && <Caption>{inferences.join(' ')}</Caption>}
    </Panel>
  );
}
