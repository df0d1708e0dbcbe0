import type { Attempt } from '../../attempt/attempt';
import { probeBudgetMs, probeFailure } from '../../attempt/probe-kill';
import { inStateSince } from '../../model/readyz-history';
import { listOf } from '../../text/format';
import { readLog } from '../kit/commands';
import { eventEvidence, evidence } from '../kit/evidence';
import { letLeaderGo } from '../kit/leader-gate';
import type { Advice, CauseRule, Diagnosis } from '../rule';

/** A check that fails for a while is how a sound controller starts, and for longer while it syncs. */
const graceMs = { plain: 20_000, syncing: 120_000 };

function unreadySince({ pod, startedAt, ready }: Attempt): number {
  const condition = pod?.conditions.find(({ type, status }) => type === 'Ready' && status === 'False');
  return ready || startedAt === null ? Infinity : Math.max(startedAt, condition?.changedAt ?? 0);
}

/** The pod's own probes say how long its authors expect a start to take. */
function graceOf({ container, run, sync }: Attempt): number {
  const { startup, readiness } = container?.probes ?? {};
  const usual = sync.state === 'pending' ? graceMs.syncing : graceMs.plain;
  if (run?.readyAt != null) return usual;
  const startupAsksReadiness = startup && (!startup.http || startup.http.path === readiness?.http?.path);
  return Math.max(
    usual + (readiness?.initialDelayMs ?? 0),
    startupAsksReadiness ? probeBudgetMs(startup) : 0,
  );
}

/** By design it is unready until it leads, and the rollout keeps the old leader until it is Ready. */
function deadlock(attempt: Attempt): Diagnosis | null {
  const { election, run, until } = attempt;
  if (!election?.waitsFor || !election.lease) return null;
  const since = Math.max(unreadySince(attempt), election.lease.acquiredAt ?? 0);
  if (until - since < graceOf(attempt)) return null;
  const failing = run?.readyz.latest?.checks.filter((check) => !check.ok) ?? [];
  const leader = election.waitsFor.name;
  return {
    summary: `It is Ready only once it leads, and the rollout keeps the old leader ${leader} until it is Ready`,
    subject: failing[0]?.name ?? 'readiness probe',
    confidence: 'likely',
    evidence: [
      ...failing.map((check) => evidence('readyz', answerOf(check))),
      evidence('status', 'The container is not Ready', unreadySince(attempt)),
      evidence('status', `${leader}, of an older revision, holds the lease ${election.lease.name}`),
    ],
    nextSteps: letLeaderGo(attempt),
  };
}

/** A check may wait for the lease without saying so. */
function ifItWaitsToLead(attempt: Attempt): Advice {
  const leader = attempt.election?.waitsFor;
  const [first] = leader ? letLeaderGo(attempt) : [];
  const doubt = `If it is Ready only once it leads, it waits for the old leader ${leader?.name} for good.`;
  return first && { ...first, text: `${doubt} ${first.text}` };
}

function answerOf({ name, reason }: { name: string; reason: string | null }): string {
  return `[-]${name} failed: ${reason ?? 'reason withheld'}`;
}

function withoutAnswer(attempt: Attempt): Diagnosis | null {
  const since = unreadySince(attempt);
  if (
    attempt.container?.role === 'init' ||
    attempt.until - since < Math.max(graceMs.syncing, graceOf(attempt))
  )
    return null;
  const event = probeFailure(attempt, 'readiness');
  const signal = attempt.run?.signals.readyz;
  const why = event?.message ?? (signal?.available === false ? signal.why : null);
  return {
    summary: `It stays unready, and whyz cannot read its readiness checks${why ? `: ${why}` : ''}`,
    subject: 'readiness probe',
    confidence: 'likely',
    evidence: [event && eventEvidence(event), evidence('status', 'The container is not Ready', since)],
    nextSteps: [readLog(attempt, 'Look for the reason in its log:'), ifItWaitsToLead(attempt)],
  };
}

export const checkFailing: CauseRule = {
  id: 'check-failing',
  label: 'Check failing',
  meaning: 'The process runs, and a readiness check keeps it unready.',
  signs:
    '`/readyz` fails for 20 s (120 s while it syncs, or longer if the pod’s probes allow it) with no deadline running. When whyz cannot ask `/readyz`, it waits for at least 120 s of being unready. A standby that is unready by design counts only when a rolling update keeps the old leader until that standby is Ready.',
  fix: 'Fix what the check names; the pod then turns Ready by itself. If the reason is withheld, read the log. If it is Ready only once it leads, use the `Recreate` strategy or `maxUnavailable: 100%`.',
  fromOutcome(attempt): Diagnosis | null {
    const { run, deadlines, until } = attempt;
    if (!run || run.withoutStatus || attempt.endedAt !== null) return null;
    if (attempt.progress === 'standby') return run.readyz.latest?.ok ? null : deadlock(attempt);
    if (deadlines.some((deadline) => deadline.stoppedAt === null && deadline.dueAt > until)) return null;
    const reading = run.readyz.latest;
    if (!reading) return withoutAnswer(attempt);
    if (reading.ok) return null;

    const since = Math.min(inStateSince(run.readyz.overall, 'failing') ?? until, unreadySince(attempt));
    if (until - since < graceOf(attempt)) return null;
    const failing = reading.checks.filter((check) => !check.ok);
    // An answer such as 401 or 404 from a Ready pod means that we asked wrongly, not that it is unwell.
    if (failing.length === 0 && attempt.ready) return null;

    const names = listOf(failing.map((check) => check.name));
    const reason = failing.find((check) => check.reason)?.reason ?? reading.body;
    const what =
      failing.length === 0
        ? `${reading.path} answers ${reading.status}`
        : failing.length === 1
          ? `Check ${names} fails`
          : `Checks ${names} fail`;
    const answers = failing.map(answerOf);
    return {
      summary: reason ? `${what}: ${reason}` : `${what}, and gives no reason`,
      subject: failing[0]?.name ?? reading.path,
      confidence: 'certain',
      evidence: (answers.length > 0 ? answers : [`HTTP ${reading.status} ${reading.body ?? ''}`]).map(
        (text) => evidence('readyz', text),
      ),
      nextSteps: [
        reason && 'Fix what the check names. The pod turns Ready by itself once it passes.',
        readLog(attempt, 'See what the controller says about it:'),
        ifItWaitsToLead(attempt),
      ],
    };
  },
};
