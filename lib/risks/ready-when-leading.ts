import type { Attempt } from '../attempt/attempt';
import { evidence } from '../rules/kit/evidence';
import { letLeaderGo } from '../rules/kit/leader-gate';
import type { Evidence } from '../view/finding';
import type { Outcome, Prospect } from './risk';

/** `leaderElection` is client-go's check that a leader renews its lease, which a standby passes. */
const leaderCheck = /^(?!leaderElection$).*(?:leader|elected)/i;

/** By then, a pod that did not wait for the lease would have been Ready. */
function usualReadyMs({ container }: Attempt): number {
  const probes = [container?.probes.startup, container?.probes.readiness];
  return probes.reduce((sum, probe) => sum + (probe ? probe.initialDelayMs + 2 * probe.periodMs : 0), 5000);
}

function signOf(
  attempt: Attempt,
  hasReadyLeader: boolean,
): { evidence: Evidence; confidence: 'certain' | 'likely' } | null {
  const { election, run, endedAt, until, pod } = attempt;
  if (election?.startedAt == null || !run) return null;
  const { startedAt, acquiredAt } = election;
  if (
    hasReadyLeader &&
    election.role === 'standby' &&
    endedAt === null &&
    run.readyAt === null &&
    until - startedAt > usualReadyMs(attempt)
  )
    return {
      evidence: evidence('status', `Its standby ${pod?.name} is not Ready, though its leader is`),
      confidence: attempt.progress === 'standby' ? 'certain' : 'likely',
    };
  const isReadyOnWinning =
    acquiredAt !== null &&
    run.readyAt !== null &&
    run.readyAt >= acquiredAt - 1000 &&
    run.readyAt - acquiredAt <= usualReadyMs(attempt);
  if (isReadyOnWinning && acquiredAt - startedAt > usualReadyMs(attempt))
    return {
      evidence: evidence(
        'status',
        'It waited for the lease, and turned Ready only when it had it',
        run.readyAt,
      ),
      confidence: 'likely',
    };
  const check = [...run.readyz.checks.keys()].find((name) => leaderCheck.test(name));
  return check
    ? { evidence: evidence('readyz', `Its readiness has a check named ${check}`), confidence: 'likely' }
    : null;
}

function wasReadyAsStandby({ election, run }: Attempt): boolean {
  return (
    run?.readyAt != null && (election?.role === 'standby' || run.readyAt < (election?.acquiredAt ?? 0) - 1000)
  );
}

export function readyWhenLeading(prospect: Prospect): Outcome[] {
  const { spec, attempts } = prospect;
  // Earlier revisions may have had other checks.
  const latest = attempts.filter(({ pod }) => pod?.revision === attempts[0]?.pod?.revision);
  if (spec.strategy !== 'keeps-one' || latest.some(wasReadyAsStandby)) return [];
  const hasReadyLeader = latest.some(({ election, ready }) => election?.role === 'leader' && ready);
  for (const attempt of latest) {
    const [sign, about] = [signOf(attempt, hasReadyLeader), prospect.coming(attempt)];
    const [was, is] = [attempt, about].map(({ container }) =>
      JSON.stringify(container?.probes.readiness?.http),
    );
    if (!sign || was !== is || !about.container?.probes.readiness) continue;
    return [
      {
        id: 'check-failing',
        about,
        summary:
          'A rollout would never finish: it is Ready only once it leads, and the old leader stays until the new pod is Ready',
        subject: 'rollout strategy',
        confidence: sign.confidence,
        evidence: [
          sign.evidence,
          evidence('cluster', 'Its rolling update keeps an old pod until a new one is Ready'),
        ],
        nextSteps: letLeaderGo(about),
      },
    ];
  }
  return [];
}
