import { timedOutAfterMs } from '../../attempt/deadlines';
import { unnamedSources } from '../../attempt/lanes';
import { formatDuration } from '../../text/format';
import { readLog } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import type { CauseRule, Diagnosis } from '../rule';

export const cacheSyncTimeout: CauseRule = {
  id: 'cache-sync-timeout',
  fromOutcome(attempt): Diagnosis | null {
    const { timeout, lanes } = attempt.sync;
    if (timeout?.milestone?.kind !== 'sync-timed-out' || attempt.progress === 'working') return null;
    // A probe's SIGTERM cancels the wait, which client-go reports in the same words.
    if (attempt.probeKill?.certain) return null;

    // Every source waits for the whole cache, so the kind in the message may be innocent.
    const failing = lanes.find((lane) => lane.failure);
    const pending = lanes.filter((lane) => lane.state !== 'synced' && lane.source !== unnamedSources);
    const kind =
      failing?.source ??
      timeout.milestone.source ??
      (pending.length === 1 ? pending[0]?.source : null) ??
      null;
    const { loop } = timeout.milestone;
    const waited = timedOutAfterMs(attempt.sync);
    return {
      summary: [
        'Cache sync timed out',
        kind && `on ${kind}`,
        waited && `after ${formatDuration(waited)}`,
        loop && `in control loop ${loop}`,
      ]
        .filter(Boolean)
        .join(' '),
      subject: kind ?? loop,
      confidence: failing || timeout.milestone.stage === 'handler' ? 'certain' : 'likely',
      evidence: [...(failing?.failure ? [logEvidence(failing.failure)] : []), logEvidence(timeout)],
      nextSteps: [
        {
          text: `Raise its cache-sync timeout, or narrow its watch${kind ? ` of ${kind}` : 'es'} by namespace or label.`,
        },
        readLog(attempt, 'Read what it was doing meanwhile:'),
      ],
    };
  },
};
