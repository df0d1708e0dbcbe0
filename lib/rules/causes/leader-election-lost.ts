import type { Attempt } from '../../attempt/attempt';
import { readLeaseLoss } from '../../attempt/lease-loss';
import { statementText } from '../../attempt/statements';
import { shellCommand } from '../../text/shell';
import { kubectl, step } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import { wasKilled } from '../kit/panic-of';
import type { CauseRule, Diagnosis } from '../rule';
import { gist } from '../kit/shorten';

function showLease(attempt: Attempt, lease: string | null): string {
  const [name, namespace] = lease?.split('/').reverse() ?? [];
  if (!name) return kubectl(attempt, 'get', 'leases');
  const words = ['get', 'lease', name, '-o', 'yaml'];
  return namespace ? shellCommand('kubectl', '-n', namespace, ...words) : kubectl(attempt, ...words);
}

export const leaderElectionLost: CauseRule = {
  id: 'leader-election-lost',
  label: 'Lease lost',
  meaning:
    'The leader could not renew its lease in time, and stopped so that two replicas never act at once.',
  signs: '`leader election lost` or a failed renewal at the end of the run.',
  fix: 'Look for a slow API server or etcd, and for CPU throttling. Lengthen the lease’s duration and renew deadline if such pauses are normal.',
  traits: {
    mayClearWithinMs: 90_000,
    hitsAnyRevision: true,
    shared: 'lost the API server or their leases: check the control plane first',
  },
  fromOutcome(attempt): Diagnosis | null {
    const loss = attempt.crashed && !wasKilled(attempt) ? readLeaseLoss(attempt.lines) : null;
    if (!loss) return null;
    const { line, renewal } = loss;
    const known = attempt.election?.lease;
    const lease = loss.lease ?? (known ? `${known.namespace}/${known.name}` : null);
    return {
      summary: `It lost ${lease ? `the lease ${lease}` : 'its leader lease'} and stopped: ${gist(statementText(renewal ?? line), 120)}`,
      subject: lease,
      confidence: 'certain',
      evidence: [renewal && logEvidence(renewal), logEvidence(line)],
      nextSteps: [
        step(
          'A leader must renew its lease within seconds. See whether the API server is healthy:',
          "kubectl get --raw '/readyz?verbose'",
        ),
        step('See who holds the lease now:', showLease(attempt, lease)),
        'If this recurs, check its CPU limit for throttling, and lengthen its lease duration and renew deadline.',
      ],
    };
  },
};
