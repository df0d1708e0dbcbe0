import type { Attempt } from '../attempt/attempt';
import { probeBudgetMs, probeFailure } from '../attempt/probe-kill';
import type { Endpoint, ProbeFact } from '../observations/facts';
import { containerLabel } from '../rules/kit/commands';
import { evidence } from '../rules/kit/evidence';
import { allowLongerStart } from '../rules/kit/longer-start';
import { formatDuration } from '../text/format';
import type { Evidence } from '../view/finding';
import { growthOf } from './growth';
import type { Outcome, Prospect } from './risk';

/** A probe that failed later than this after the sync was not waiting for the start. */
const afterSyncMs = 30_000;

interface Sign {
  /** The endpoint was still failing then. */
  at: number;
  source: Evidence['source'];
  text: string;
}

function isSame(a: Endpoint | null | undefined, b: Endpoint | null): boolean {
  return a != null && a.port === b?.port && a.path === b.path;
}

/** Most endpoints pass at once, however long the sync takes, so only a sign about this very one counts. */
function signsOf(last: Attempt, { http }: ProbeFact): Sign[] {
  const { container, run, lines, startedAt, sync } = last;
  if (!container || !run || startedAt === null) return [];
  const { probes } = container;
  const { readyAt } = run;
  const endedAt = Math.min(
    readyAt ?? Infinity,
    sync.finishedAt === null ? startedAt + 600_000 : sync.finishedAt + afterSyncMs,
  );
  const failures = (['startup', 'liveness', 'readiness'] as const).flatMap((probe): Sign[] => {
    const at = probeFailure(last, probe)?.times.findLast((time) => time > startedAt && time <= endedAt);
    return at && isSame(probes[probe]?.http, http)
      ? [{ at, source: 'event', text: `Its ${probe} probe still failed` }]
      : [];
  });
  const served = lines.find(
    ({ milestone }) => milestone?.kind === 'server-started' && milestone.server === 'probe',
  );
  const address = served?.milestone?.kind === 'server-started' ? served.milestone.address : null;
  const listening: Sign[] =
    served?.at && address?.endsWith(`:${http?.port}`)
      ? [{ at: served.at, source: 'log', text: 'It began to answer probes' }]
      : [];
  // Readiness comes at the first probe that passes, so the one before it failed.
  const gates = [probes.startup, probes.readiness].filter((probe) => probe !== null);
  const failedAt = (readyAt ?? 0) - gates.reduce((sum, { periodMs }) => sum + periodMs, 1000);
  const isOnlyGate =
    gates.length > 0 &&
    gates.every((gate) => isSame(gate.http, http) && failedAt > startedAt + gate.initialDelayMs);
  const unready: Sign[] =
    isOnlyGate && (readyAt ?? Infinity) <= endedAt
      ? [{ at: failedAt, source: 'status', text: 'It was still not Ready' }]
      : [];
  return [...failures, ...listening, ...unready];
}

export function probeKilled(prospect: Prospect): Outcome[] {
  const { lastStart: last } = prospect;
  const about = last && prospect.coming(last);
  const probe = about?.container?.probes.startup ? 'startup' : 'liveness';
  const spec = about?.container?.probes[probe];
  if (!last || !about || !spec) return [];
  const [sign] = signsOf(last, spec).sort((a, b) => b.at - a.at);
  if (!sign) return [];

  const { election, sync, startedAt } = last;
  // The wait for a lease will not be the same again.
  const leaseWaitMs = Math.max(
    0,
    Math.min(election?.acquiredAt ?? 0, sign.at) - (election?.startedAt ?? Infinity),
  );
  const syncMs = Math.max(
    0,
    Math.min(sync.finishedAt ?? 0, sign.at) - Math.max(sync.startedAt ?? Infinity, election?.acquiredAt ?? 0),
  );
  const growth = growthOf(prospect);
  const waitsForSync = syncMs > 0 && sign.at >= (sync.finishedAt ?? 0) - 3 * spec.periodMs - 1000;
  const lastMs = sign.at - (startedAt ?? sign.at) - leaseWaitMs;
  const expectedMs = lastMs + (waitsForSync ? syncMs * (growth.factor - 1) : 0);
  if (expectedMs <= probeBudgetMs(spec)) return [];
  const name = `${probe} probe${spec.http ? ` ${spec.http.path}` : ''}`;
  return [
    {
      id: 'probe-killed',
      about,
      summary: `The ${name} would kill ${containerLabel(about)}: it allows ${formatDuration(probeBudgetMs(spec))}, and the start takes at least ${formatDuration(expectedMs)}`,
      subject: name,
      confidence: 'likely',
      evidence: [
        evidence(sign.source, `${sign.text} ${formatDuration(lastMs)} into the last start`, sign.at),
        ...(waitsForSync ? growth.evidence : []),
      ],
      nextSteps: [allowLongerStart(about, probe, expectedMs)],
    },
  ];
}
