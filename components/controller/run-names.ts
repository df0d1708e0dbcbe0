import type { ControllerDetail } from '../../lib/view/detail';
import { runName } from '../charts/run-name';
import { leadFinding } from '../shared/findings';
import { goneLabel } from './gone';

/** Where a figure of the header is from. Empty while the cause, the charts and the figure share one run. */
export function whichRun(detail: ControllerDetail, id: string | undefined): string {
  const run = detail.attempts.find((attempt) => attempt.id === id);
  const others = [detail.focus?.id, leadFinding(detail)?.attempt];
  if (!run || others.every((other) => other == null || other === id)) return '';
  return ` in run ${runName(run, detail.pods)}`;
}

/** Why the charts show this run, where the page has more than one. */
export function roleOfRun(detail: ControllerDetail, id: string): string | null {
  if (detail.attempts.length < 2) return null;
  if (id === detail.currentAttempt) return goneLabel(detail) ? 'last run' : 'current run';
  const ended = detail.attempts.some((attempt) => attempt.id === id && attempt.endedAt !== null);
  if (id === leadFinding(detail)?.attempt) return ended ? 'earlier run, the one diagnosed' : 'diagnosed run';
  return ended ? 'earlier run' : null;
}
