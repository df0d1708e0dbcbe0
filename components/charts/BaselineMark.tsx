import type { ReactNode } from 'react';
import { formatDuration } from '../../lib/text/format';
import type { Span } from '../../lib/view/detail';
import { phaseLabels, type Phase } from '../../lib/view/phases';
import type { Baseline } from '../../lib/view/rollout';
import { revisionName } from '../../lib/view/summary-rollout';
import { overlaps, percentOf } from './scale';
import styles from './Timeline.module.css';

/** Kubernetes keeps whole seconds, so no length at all only means a short one. */
export function baselineLength(ms: number): string {
  return ms <= 0 ? '< 1 s' : formatDuration(ms);
}

/** It starts where the present phase does, so that only their lengths differ. */
export function BaselineMark({ phase, ms, axis }: { phase: Phase; ms: number; axis: Span }): ReactNode {
  const span = { from: phase.startedAt, to: phase.startedAt + ms };
  if (!overlaps(span, axis)) return null;
  const left = percentOf(span.from, axis);
  const width = Math.max(0.5, percentOf(span.to, axis) - left);
  return (
    <rect
      className={styles.baseline}
      x={`${Math.min(left, 100 - width)}%`}
      y={-4}
      width={`${width}%`}
      height={20}
      rx={3}
      data-mark="baseline"
      data-baseline-phase={phase.id}
    />
  );
}

/** Also gives the lengths of the phases that have no row in this start. */
export function BaselineKey({ baseline, phases }: { baseline: Baseline; phases: Phase[] }): ReactNode {
  const rest = baseline.phases
    .filter(({ id }) => !phases.some((phase) => phase.id === id))
    .map(({ id, ms }) => `${phaseLabels[id]} ${baselineLength(ms)}`);
  return (
    <span data-testid="baseline">
      <i className={styles.key} /> A good start of {revisionName(baseline)}, phase by phase.
      {rest.length > 0 && ` It also had: ${rest.join(', ')}.`}
    </span>
  );
}
