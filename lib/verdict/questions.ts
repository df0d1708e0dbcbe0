import type { Attempt } from '../attempt/attempt';
import { shareUsed } from '../attempt/hang';
import { unnamedSources } from '../attempt/informers';
import type { Denial, Question } from '../observations/questions';
import { parseDenial } from '../rules/kit/denial';
import { statementOf } from '../rules/kit/statement';
import type { Judged } from './judge';
import type { LiveContainer } from './live-containers';
import { skippedSources } from '../rules/work/informer-outages';
import { traitsOf } from '../view/finding';
import { slowSyncMs } from '../attempt/sync-forecast';

const longSilenceMs = 15_000;
const mostQuestions = 30;

/** The one dump is best taken late, when a hang is plain, but before a deadline ends the run. */
function seemsHung({ attempt, cause }: Judged): boolean {
  const { silence, stuckWorkers, deadlines, until } = attempt;
  if (cause) return traitsOf(cause).isHang ?? false;
  if (stuckWorkers) return true;
  if (!silence) return false;
  const running = deadlines.filter(({ stoppedAt }) => stoppedAt === null);
  const isClose = running.some((deadline) => shareUsed(deadline, until) >= 0.75);
  return isClose || until - silence.since >= (running.length > 0 ? 3 : 1) * longSilenceMs;
}

function kindsToCount({ sync, until, progress, answers }: Attempt): string[] {
  const tookMs = (sync.finishedAt ?? until) - (sync.startedAt ?? until);
  const wasSlowBefore = sync.state === 'pending' && answers.countHistory.size > 0;
  if (
    (tookMs < slowSyncMs && !wasSlowBefore) ||
    progress === 'standby' ||
    until - (sync.finishedAt ?? until) > 3_600_000
  )
    return [];
  return sync.informers
    .map((informer) => informer.source)
    .filter((source) => source !== unnamedSources && /^[A-Z]/.test(source));
}

/** It takes these up without a word once they are served, so only the API server can tell. */
function awaitedKinds(attempt: Attempt): string[] {
  const skipped = attempt.endedAt === null ? [...skippedSources(attempt).values()] : [];
  return skipped.flatMap(({ milestone }) =>
    milestone?.kind === 'source-skipped' && milestone.resumes ? milestone.source : [],
  );
}

/** Whoever writes a log must not learn from it what others may do. The control plane acts as many users. */
function isOwn({ user }: Denial, { pod }: Attempt): boolean {
  return pod?.namespace === 'kube-system' || user.startsWith(`system:serviceaccount:${pod?.namespace}:`);
}

function questionsAbout(judged: Judged): Question[] {
  const { run, pod, endedAt, idle, lostWrite } = judged.attempt;
  const wantsStacks = run && pod && endedAt === null && !run.stacks && seemsHung(judged);
  const syncStartedAt = judged.attempt.sync.startedAt ?? 0;
  const isSyncing = judged.attempt.sync.state === 'pending' && endedAt === null;
  const denial = lostWrite && parseDenial(statementOf(lostWrite.dropped).text);
  return [
    ...(wantsStacks
      ? [{ type: 'stacks', run: { podUid: pod.uid, container: run.container, id: run.id } } as const]
      : []),
    ...(denial && isOwn(denial, judged.attempt) ? [{ type: 'permission', denial } as const] : []),
    ...(idle?.waiting.kind === 'node'
      ? [{ type: 'waiting-pods', node: idle.waiting.node, from: idle.from, to: idle.to } as const]
      : []),
    ...[...kindsToCount(judged.attempt), ...awaitedKinds(judged.attempt)].map(
      (source) => ({ type: 'object-count', source, ...(isSyncing && { syncStartedAt }) }) as const,
    ),
  ];
}

/** What would help to explain a controller now. */
export function questionsOf(liveContainers: LiveContainer[]): Question[] {
  const all = liveContainers.flatMap(({ current, blamed }) =>
    [...new Set([current, blamed ?? current])].flatMap(questionsAbout),
  );
  return [...new Map(all.map((question) => [JSON.stringify(question), question])).values()].slice(
    0,
    mostQuestions,
  );
}
