import { timedOutAfterMs } from '../../attempt/deadlines';
import type { NextStep } from '../../observations/observation';
import { formatDuration } from '../../text/format';
import { rollBack } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import { blameSync, countEvidence, type SyncBlame } from '../kit/sync-blame';
import type { CauseRule, Diagnosis } from '../rule';

const explanations = { list: 'its list did not finish', handler: 'its event handler is too slow' };

function remedies({ kind, stage }: SyncBlame): NextStep[] {
  const watch = kind ? `its watch of ${kind}` : 'its watches';
  return [
    { text: `Raise its cache-sync timeout, or narrow ${watch} by namespace or label.` },
    ...(stage === 'handler'
      ? [{ text: 'Make the handler cheap: look objects up through a field index, and do not list and scan.' }]
      : []),
    ...(stage === 'list'
      ? [
          {
            text: 'Check that the API server can list that kind quickly, and any conversion webhook that it has.',
          },
        ]
      : []),
  ];
}

export const cacheSyncTimeout: CauseRule = {
  id: 'cache-sync-timeout',
  fromOutcome(attempt): Diagnosis | null {
    const { timeout } = attempt.sync;
    if (timeout?.milestone?.kind !== 'sync-timed-out' || attempt.progress === 'working') return null;
    // A probe's SIGTERM cancels the wait, which client-go reports in the same words.
    if (attempt.probeKill?.certain) return null;

    const blame = blameSync(attempt);
    const { kind, stage } = blame;
    const { loop } = timeout.milestone;
    const waited = timedOutAfterMs(attempt.sync);
    const what = [
      'Cache sync timed out',
      kind && `on ${kind}`,
      waited && `after ${formatDuration(waited)}`,
      loop && `in loop ${loop}`,
    ];
    return {
      summary: `${what.filter(Boolean).join(' ')}${stage ? `: ${explanations[stage]}` : ''}`,
      subject: kind ?? loop,
      confidence: blame.stated ? 'certain' : 'likely',
      evidence: [logEvidence(timeout), ...blame.evidence, ...countEvidence(attempt)],
      nextSteps: [rollBack(attempt, 'If it came with a new version, go back:'), ...remedies(blame)],
    };
  },
};
