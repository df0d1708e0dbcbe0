import { timedOutAfterMs } from '../../attempt/deadlines';
import { ownSyncTimeout } from '../../attempt/ending';
import { statementText } from '../../attempt/statements';
import { formatDuration } from '../../text/format';
import { rollBack } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import { wasKilled } from '../kit/panic-of';
import { excerpt } from '../kit/shorten';
import { blameSync, countEvidence, spellingOf, type SyncBlame } from '../kit/sync-blame';
import type { Advice, CauseRule, Diagnosis } from '../rule';
import { allowLongerSync } from '../kit/longer-start';

const explanations = { list: 'its list did not finish', handler: 'its event handler is too slow' };

function remedies({ kind, stage }: SyncBlame): Advice[] {
  return [
    allowLongerSync(kind),
    stage === 'handler' &&
      'Make the handler cheap: look objects up through a field index, and do not list and scan.',
    stage === 'list' &&
      'Check that the API server can list that kind quickly, and any conversion webhook that it has.',
  ];
}

export const cacheSyncTimeout: CauseRule = {
  id: 'cache-sync-timeout',
  label: 'Cache sync timeout',
  meaning:
    'An informer did not finish its first sync within the library’s timeout, and no error names a deeper root.',
  signs:
    'The library’s timeout message. The list is blamed when that kind’s informer reports it. The handler is blamed when the other kinds that the same control loop watches did not time out, items were still arriving, or a dump shows a busy handler.',
  fix: 'Raise the timeout, or narrow the watch by namespace or label. Make a slow handler cheap with a field index. For a slow list, check the API server and the kind’s conversion webhook.',
  fromOutcome(attempt): Diagnosis | null {
    const { sync, crashed, lines, run } = attempt;
    const timeout = sync.timeout ?? (crashed && !wasKilled(attempt) ? ownSyncTimeout(lines) : null);
    if (!timeout || attempt.progress === 'working' || (run?.withoutStatus && !crashed)) return null;
    // A probe's SIGTERM cancels the wait, which client-go reports in the same words.
    if (attempt.probeKill?.certain) return null;

    const blame = blameSync(attempt, timeout);
    const { kind, stage } = blame;
    const loop = timeout.milestone?.kind === 'sync-timed-out' ? timeout.milestone.loop : null;
    const type = kind && spellingOf(kind, [timeout, ...lines]);
    const waited = timedOutAfterMs(attempt.sync);
    const what = [
      'Cache sync timed out',
      kind && `on ${type ?? kind}`,
      waited && `after ${formatDuration(waited)}`,
      loop && `in its ${loop} controller`,
    ];
    const isOpaque = kind !== null && !/^[A-Z]|s$/.test(kind);
    const lead = `${what.filter(Boolean).join(' ')}${stage ? `: ${explanations[stage]}` : ''}`;
    return {
      // A program's own words may name the kind in a way that whyz cannot pick out.
      summary: (kind === null ? loop : !isOpaque)
        ? lead
        : `${lead}: ${excerpt(statementText(timeout), '', 238 - lead.length)}`,
      subject: kind ?? loop,
      confidence: blame.stated ? 'certain' : 'likely',
      evidence: [logEvidence(timeout), ...blame.evidence, ...countEvidence(attempt)],
      nextSteps: [rollBack(attempt, 'If it came with a new version, go back:'), ...remedies(blame)],
    };
  },
};
