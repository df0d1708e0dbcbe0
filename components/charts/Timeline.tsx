import type { ReactNode } from 'react';
import { formatDuration } from '../../lib/text/format';
import type { AttemptDetail } from '../../lib/view/detail';
import { phaseLabels, type Deadline, type Phase, type Verdict } from '../../lib/view/entry';
import { Panel, PanelNote } from '../shared/Panel';
import { describeDeadline, isNear } from '../shared/time';
import { isAtWork, VerdictIcon } from '../shared/verdict';
import { SpanMark } from './Lane';
import { Caption, type TooltipRow } from './parts';
import { percentOf } from './scale';
import { startupBegin, type TimeAxis } from './time-axis';
import { TimeFrame } from './TimeFrame';
import styles from './Timeline.module.css';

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

function PhaseRow({ phase, axis }: { phase: Phase; axis: TimeAxis }): ReactNode {
  return (
    <li className={styles.row} title={phase.from}>
      <p className={styles.label}>
        <span>{phaseLabels[phase.id]}</span>
        {phase.outcome !== 'done' && <VerdictIcon verdict={phaseTone(phase)} size={13} labelled />}
        <b>{phaseLength(phase, axis)}</b>
      </p>
      <svg aria-hidden>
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

function DeadlineRow({
  deadline,
  axis,
  now,
}: {
  deadline: Deadline;
  axis: TimeAxis;
  now: number;
}): ReactNode {
  const tone = isNear(deadline, now) ? 'at-risk' : 'unknown';
  const used = { from: deadline.startedAt, to: Math.min(deadline.stoppedAt ?? now, deadline.dueAt) };
  const dueOnAxis = deadline.dueAt >= axis.from && deadline.dueAt <= axis.to;
  const due = percentOf(deadline.dueAt, axis);
  const textSide = due > 50 ? { right: `calc(${100 - due}% + 6px)` } : { left: `calc(${due}% + 6px)` };
  return (
    <li
      className={`${styles.row} ${styles.deadline}`}
      data-tone={tone}
      data-mark="deadline"
      data-deadline={deadline.id}
      title={deadline.from}
    >
      <p className={styles.label}>
        <span>{deadline.label}</span>
        {deadline.basis === 'inferred' && <b>assumed</b>}
      </p>
      <div className={styles.budget}>
        <span style={textSide}>
          {describeDeadline(deadline, now)}
          {deadline.dueAt > axis.to && ' →'}
        </span>
        <svg aria-hidden>
          <SpanMark
            axis={axis}
            span={{ from: deadline.startedAt, to: deadline.dueAt }}
            tone={tone}
            look="track"
          />
          <SpanMark axis={axis} span={used} tone={tone} />
        </svg>
      </div>
      {dueOnAxis && (
        <div className={styles.overlay}>
          <i className={styles.dueLine} style={{ left: `${due}%` }} data-mark="deadline-line" />
        </div>
      )}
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
  const { phases, deadlines, readyAt } = attempt;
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
      {phases.length + deadlines.length === 0 ? (
        <PanelNote>whyz has no evidence of how this start went.</PanelNote>
      ) : (
        <TimeFrame
          axis={axis}
          label="Phases and deadlines of this start"
          gutter="clamp(150px, 24vw, 236px)"
          describe={describe}
        >
          <ul className={styles.rows} data-has-ready={readyAt !== null}>
            {phases.map((phase) => (
              <PhaseRow key={`${phase.id} ${phase.startedAt}`} phase={phase} axis={axis} />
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
          {readyAt !== null && <ReadyMark at={readyAt} begin={startupBegin(attempt)} axis={axis} />}
        </TimeFrame>
      )}
      {inferences.length > 0 && <Caption>{inferences.join(' ')}</Caption>}
    </Panel>
  );
}
