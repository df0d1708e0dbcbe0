import type { Attempt } from '../../attempt/attempt';
import { isInCharge } from '../../attempt/election';
import { readFailures } from '../../attempt/failures';
import { readLoops, type Loop } from '../../attempt/loops';
import { isBuiltInGroup } from '../../kube/built-in';
import { errorGroups } from './error-groups';
import { informerOutages } from './informer-outages';
import { reconcileOutages } from './reconcile-outages';
import { isIdle } from './successes';
import type { Outage, Work } from './work';

const unjudged: Work = { state: 'unjudged', outages: [], since: null, repeating: [], retrying: false };

function hasGotToWork({
  progress,
  run,
  sync,
  crashed,
  election,
  container,
  partlySynced,
  lines,
}: Attempt): boolean {
  if (!run || crashed || container?.role === 'init' || !isInCharge(election)) return false;
  if (!run.withoutStatus)
    return (
      progress === 'working' ||
      (progress === 'ended' && run.readyAt !== null && (sync.state !== 'pending' || partlySynced))
    );
  if (sync.state !== 'unseen') return sync.state === 'synced' || partlySynced;
  return lines.some(({ reconcile, milestone }) => reconcile !== null || milestone?.kind === 'source-skipped');
}

/** An operator's job is its own kinds. Its loops on built-in kinds only serve those. */
function jobOf(loops: Loop[]): Loop[] {
  const isBuiltIn = ({ reconciles }: Loop): boolean =>
    reconciles !== null && isBuiltInGroup(reconciles.group);
  return loops.some((loop) => loop.reconciles && !isBuiltIn(loop))
    ? loops.filter((loop) => !isBuiltIn(loop))
    : loops;
}

function stopsTheJob(outages: Outage[], loops: Loop[], attempt: Attempt): boolean {
  if (attempt.isSidecar) return false;
  if (outages.some(({ stops }) => stops === 'all')) return true;
  const stopped = new Set(outages.flatMap(({ stops }) => (stops === 'all' ? [] : stops)));
  const job = jobOf(loops);
  return (
    job.some((loop) => stopped.has(loop)) && job.every((loop) => stopped.has(loop) || isIdle(loop, attempt))
  );
}

function gravity({ stops, root }: Outage): number {
  return (stops === 'all' || stops.length > 0 ? 2 : 0) + Number(root !== null);
}

/** Whether a controller that is up gets its work done. */
export function judgeWork(attempt: Attempt): Work {
  if (!hasGotToWork(attempt)) return unjudged;
  const [failures, loops] = [readFailures(attempt), readLoops(attempt)];
  const groups = errorGroups(failures, attempt);
  const ofInformers = informerOutages(failures, loops, attempt).sort((a, b) => a.part.localeCompare(b.part));
  const all = [...ofInformers, ...reconcileOutages(groups, loops, attempt)];
  const outages = all.filter(({ persists }) => persists).sort((a, b) => gravity(b) - gravity(a));
  const isFailing = stopsTheJob(outages, loops, attempt);
  return {
    state: isFailing ? 'failing' : outages.length > 0 ? 'degraded' : 'sound',
    outages,
    since: outages.length > 0 ? Math.min(...outages.map(({ since }) => since)) : null,
    repeating: groups.flatMap((group) => group.failures.filter(({ persists, stands }) => persists && stands)),
    retrying:
      !isFailing &&
      !attempt.isSnapshot &&
      attempt.endedAt === null &&
      all.some(({ part }) => !outages.some((known) => known.part === part)),
  };
}
