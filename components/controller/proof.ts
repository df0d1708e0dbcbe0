import type { AttemptSummary } from '../../lib/view/detail';
import { traitsOf, type Finding } from '../../lib/view/finding';

export type LeadingPanel = 'queue' | 'stack' | 'timeline';

/** The panel that proves a finding. It depends on the finding alone, so that arriving readings move nothing. */
export function proofOf({ id, evidence }: Pick<Finding, 'id' | 'evidence'>): LeadingPanel {
  const cites = (wanted: string): boolean => evidence.some(({ source }) => source === wanted);
  const { panel } = traitsOf({ id });
  if (panel === 'queue' && cites('metrics')) return 'queue';
  return panel === 'stack' || cites('stack') ? 'stack' : 'timeline';
}

/** Whether the start says more about this attempt than its present does. */
export function startMatters({ cause, warnings }: Pick<AttemptSummary, 'cause' | 'warnings'>): boolean {
  return cause === null && warnings.some((warning) => traitsOf(warning).isAboutStart);
}
