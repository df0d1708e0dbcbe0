import type { Attempt } from '../../attempt/attempt';
import { probeBudgetMs, probeFailure } from '../../attempt/probe-kill';
import { inStateSince } from '../../model/readyz-history';
import { listOf } from '../../text/format';
import { readLog } from '../kit/commands';
import { eventEvidence, evidence } from '../kit/evidence';
import type { CauseRule, Diagnosis } from '../rule';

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
    nextSteps: [readLog(attempt, 'Look for the reason in its log:')],
  };
}

export const checkFailing: CauseRule = {
  id: 'check-failing',
  label: 'Check failing',
  meaning: 'The process runs, and a readiness check keeps it unready.',
  signs:
    '`/readyz` fails for 20 s (120 s while it syncs, or longer if the pod’s probes allow it) with no deadline running. When whyz cannot ask `/readyz`, it waits for at least 120 s of being unready.',
  fix: 'Fix what the check names; the pod then turns Ready by itself. If the reason is withheld, read the log.',
  fromOutcome(attempt): Diagnosis | null {
    const { run, deadlines, until } = attempt;
    if (!run || run.withoutStatus || attempt.endedAt !== null || attempt.progress === 'standby') return null;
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
    const answers = failing.map((check) => `[-]${check.name} failed: ${check.reason ?? 'reason withheld'}`);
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
      ],
    };
  },
};
