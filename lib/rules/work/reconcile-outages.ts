import type { Attempt } from '../../attempt/attempt';
import { unnamedSources } from '../../attempt/informers';
import { isSameLoop, readLoops, type Loop } from '../../attempt/loops';
import { reportsProblem, statementsOf } from '../../attempt/statements';
import { longestBackOffMs } from '../../model/error-streaks';
import { formatDuration, listOf, plural } from '../../text/format';
import type { Evidence } from '../../view/finding';
import { evidence } from '../kit/evidence';
import type { ErrorGroup } from './error-groups';
import { successesBeside, type Successes } from './successes';
import type { Outage } from './work';

type Extent = 'loop' | 'part' | 'objects';

/** Some reconcilers return an error to look again later. */
const waits = /\bwaiting for\b|\bnot (?:yet )?ready\b/i;

/** A workqueue tries one object about this often before its back-off reaches the longest. */
const triesOfOneObject = 25;

/** It comes at least once a minute, and the log says little else. */
function fillsTheLog({ since, count }: ErrorGroup, { lines, until }: Attempt): boolean {
  if (count < Math.max(5, (until - since) / 65_000)) return false;
  return statementsOf(lines).filter((line) => (line.at ?? 0) > since && !reportsProblem(line)).length < count;
}

/** How much an error takes out. The more objects share it, the less likely it is the fault of each. */
function extentOf(group: ErrorGroup, successes: Successes, attempt: Attempt): Extent {
  const { objects, fault, root, isOfWork } = group;
  const isOwn = fault === 'controller';
  if (group.failure.line.reconcile?.wholeLoop) return 'loop';
  if (successes === 'since')
    return isOwn || (fault === 'unclear' && objects >= (root ? 3 : 10)) ? 'part' : 'objects';
  const most =
    successes !== 'unclear' && !waits.test(group.failure.text) && (isOfWork || (isOwn && objects > 0))
      ? 'loop'
      : 'part';
  const hasNever = successes === 'never';
  if (objects === 0)
    return isOwn ||
      (fault === 'unclear' && (isOfWork || (successes !== 'unclear' && fillsTheLog(group, attempt))))
      ? most
      : 'objects';
  if (isOwn) return hasNever || objects >= 2 || group.failure.object === null ? most : 'part';
  if (fault === 'object' && !(hasNever && objects >= 3))
    return objects >= (hasNever ? 2 : 3) && successes !== 'unclear' ? 'part' : 'objects';
  if (objects >= (hasNever ? 2 : 3)) return most;
  return hasNever || (objects === 2 && root && successes !== 'unclear') ? 'part' : 'objects';
}

function countEvidence(loop: Loop | null): Evidence[] {
  if (!loop?.results?.failed) return [];
  const { failed, succeeded } = loop.results;
  return [
    evidence(
      'metrics',
      `${failed} of ${plural(failed + succeeded, 'reconcile')} of ${loop.name} have failed since it started`,
    ),
  ];
}

const successTexts: Record<Successes, string> = {
  since: 'Other reconciles succeed',
  unclear: 'whyz cannot tell whether its other reconciles still succeed',
  earlier: 'No reconcile has been seen to succeed since',
  never: 'No reconcile has succeeded since it started',
  unseen: 'It shows no successes, so whyz goes by its errors alone',
};

function repeatEvidence({ failures, count, since }: ErrorGroup, successes: Successes): Evidence {
  const objects = [...new Set(failures.flatMap(({ object }) => object ?? []))].sort();
  const lastAt = Math.max(...failures.map((failure) => failure.lastAt));
  const about = objects.length > 0 ? `, for ${listOf(objects)}` : '';
  const text = `This error came ${plural(count, 'time')} in ${formatDuration(lastAt - since)}${about}`;
  return evidence('inferred', `${text}. ${successTexts[successes]}`, since);
}

/** A line that names no loop is of those that count errors, or of the only one. */
function loopsOf({ failure }: ErrorGroup, loops: Loop[]): Loop[] {
  const named = loops.filter(({ name }) => isSameLoop(name, failure.loop));
  if (named.length > 0 || loops.length === 1) return named.length > 0 ? named : loops;
  return failure.line.reconcile ? loops.filter(({ results }) => (results?.failed ?? 0) > 0) : [];
}

function leadOf({ objects, isOfWork, failure }: ErrorGroup, name: string | null, extent: Extent): string {
  const loop = name ? `Loop ${name}` : 'It';
  if (extent === 'loop' && name) return `${loop} gets nothing done`;
  if (!isOfWork && objects === 0) return `${loop} keeps logging an error`;
  if (objects === 1 && failure.object) return `${loop} cannot reconcile ${failure.object}`;
  return name ? `Reconciles of loop ${name} keep failing` : 'Reconciles keep failing';
}

/** An error that names no loop may then be that of any one. */
function hasManyLoops(attempt: Attempt): boolean {
  const queues = new Set(attempt.run?.metrics.latest?.queues.map(({ name, loop }) => loop ?? name));
  const waits = attempt.sync.informers.filter(({ source }) => source === unnamedSources);
  return readLoops(attempt).length > 1 || queues.size > 3 || waits.length > 3;
}

function fromErrors(group: ErrorGroup, loop: Loop | null, attempt: Attempt): Outage[] {
  const { failure, root, since, reason, persists } = group;
  const successes = successesBeside(group, loop, attempt);
  const extent = extentOf(group, successes, attempt);
  if (extent === 'objects' || (attempt.isSidecar && group.fault !== 'controller')) return [];
  if (!persists && !group.isOfWork && group.fault !== 'controller') return [];
  const isAside = !group.isOfWork && group.objects === 0;
  const name = (isAside ? null : loop?.name) ?? failure.loop;
  const stops = extent === 'part' ? [] : loop ? [loop] : hasManyLoops(attempt) ? [] : 'all';
  return [
    {
      part: name ?? root?.subject ?? (isAside ? 'errors' : 'reconciles'),
      lead: leadOf(group, name, extent),
      stops,
      root,
      failure,
      evidence: [repeatEvidence(group, successes), ...countEvidence(loop)],
      since,
      reason,
      persists,
    },
  ];
}

/** For a loop whose errors are not in the log, or whose log whyz may not read. */
function fromCounters(loop: Loop, { startedAt, until, run }: Attempt): Outage[] {
  if (!loop.results) return [];
  const { succeeded, failedSinceSuccess, failedBy, successes } = loop.results;
  const livedMs = until - (startedAt ?? until);
  const isMany = failedSinceSuccess > triesOfOneObject + livedMs / longestBackOffMs;
  const isOut = isMany || (succeeded === 0 && failedSinceSuccess >= 5);
  if (!isOut || until - (failedBy ?? 0) > longestBackOffMs * 1.2) return [];
  const since =
    succeeded === 0 ? (startedAt ?? until) : (successes.at(-1)?.after ?? loop.results.firstReadAt);
  const lead = `Loop ${loop.name} has counted only failures${succeeded > 0 ? ' of late' : ''}`;
  // The log may be a moment behind the scrape.
  const isLogRead = run?.logReadAt != null || run?.signals.log?.available === false;
  const lasts = isLogRead && until - since >= 20_000;
  const found = { reason: 'counted', root: null, failure: null, evidence: countEvidence(loop) };
  return [
    {
      part: loop.name,
      lead,
      stops: isMany && succeeded === 0 ? [loop] : [],
      ...found,
      since,
      persists: lasts,
    },
  ];
}

/** The loops whose reconciles fail, from their counters where they have any and from errors that repeat. */
export function reconcileOutages(groups: ErrorGroup[], loops: Loop[], attempt: Attempt): Outage[] {
  const placed = groups.map((group) => ({ group, among: loopsOf(group, loops) }));
  const isLogged = ({ name }: Loop): boolean =>
    attempt.lines.some(
      ({ reconcile, origin, at }) =>
        reconcile?.failed &&
        isSameLoop(origin?.loop ?? name, name) &&
        attempt.until - (at ?? 0) < longestBackOffMs * 1.2,
    );
  const silent = loops.filter(
    (loop) =>
      !placed.some(({ among }) => among.includes(loop)) && (!isLogged(loop) || loop.results?.succeeded === 0),
  );
  return [
    ...placed.flatMap(({ group, among }) =>
      (among.length > 0 ? among : [null]).flatMap((loop) => fromErrors(group, loop, attempt)),
    ),
    ...(attempt.isSidecar ? [] : silent.flatMap((loop) => fromCounters(loop, attempt))),
  ];
}
