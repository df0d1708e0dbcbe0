import type { AttemptSummary } from '../../lib/view/detail';
import type { Finding, WarningId } from '../../lib/view/finding';

export type Proof = 'queue' | 'stack' | 'timeline';

const aboutTheStart: WarningId[] = [
  'idle-after-sync',
  'lost-write',
  'near-deadline',
  'ready-before-synced',
  'startup-race',
];

/** The panel that proves a finding. It depends on the finding alone, so that arriving readings move nothing. */
export function proofOf({ id, evidence }: Pick<Finding, 'id' | 'evidence'>): Proof {
  const cites = (wanted: string): boolean => evidence.some(({ source }) => source === wanted);
  if (id === 'queue-near-limit' || (id === 'queue-full' && cites('metrics'))) return 'queue';
  return id === 'panic' || id === 'startup-race' || cites('stack') ? 'stack' : 'timeline';
}

/** Whether the start says more about this attempt than its present does. */
export function startMatters({ cause, warnings }: Pick<AttemptSummary, 'cause' | 'warnings'>): boolean {
  return cause === null && warnings.some(({ id }) => aboutTheStart.includes(id));
}
