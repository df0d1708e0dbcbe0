import type { Attempt } from '../../attempt/attempt';
import type { Failure } from '../../attempt/failures';
import { isSameLoop, type Loop } from '../../attempt/loops';
import { statementText } from '../../attempt/statements';
import { isBuiltInKind } from '../../kube/built-in';
import type { KeptLine } from '../../model/kept-log';
import { formatDuration, plural } from '../../text/format';
import { evidence } from '../kit/evidence';
import { fullStatement } from '../kit/statement';
import { outcomeOf, rootOf } from '../root';
import { hasSucceeded, isFromTheStart, logsEveryReconcile } from './successes';
import type { Outage } from './work';

function stuckLoops({ stuckWorkers, run }: Attempt, loops: Loop[]): Outage['stops'] {
  if (!stuckWorkers) return [];
  const queues = run?.metrics.latest?.queues ?? [];
  const name = queues.find((queue) => queue.name === stuckWorkers.queue)?.loop ?? stuckWorkers.queue;
  const stuck = loops.filter((loop) => isSameLoop(loop.name, name));
  return stuck.length > 0 || queues.length > 3 ? stuck : 'all';
}

/** Nothing shows whether a loop that has not synced has work, so a few of them never stand for the whole. */
function mostlyUnsynced(loops: Loop[], { sync }: Attempt): Loop[] {
  const waiting = loops.filter(({ name }) =>
    sync.informers.some(({ loop, state }) => state !== 'synced' && isSameLoop(loop, name)),
  );
  return waiting.length > loops.length / 2 ? waiting : [];
}

/** A loop's other kinds only tell it when to look at this one again. */
function livesOn({ name, reconciles }: Loop, source: string, { sync }: Attempt): boolean {
  if (reconciles) return reconciles.kind === source;
  const watched = sync.informers.filter(({ loop }) => isSameLoop(loop, name));
  return watched.length > 0 && watched.every((informer) => informer.source === source);
}

/** Informers whose list or watch fails while the process goes on. */
function failingSources(failures: Failure[], loops: Loop[], attempt: Attempt): Outage[] {
  const { sync, lines, run, stuckWorkers } = attempt;
  const failing = failures.flatMap((failure) => {
    const informer = failure.stands && sync.informers.find((each) => each.failure === failure.line);
    return informer ? { failure, source: informer.source } : [];
  });
  // Without a sign of sync or of work, it has most likely been waiting for this kind all along.
  const hasWorked = Boolean(run?.metrics.workSeenAt.size) || hasSucceeded(attempt);
  const busy = loops.filter(({ results }) => results?.succeeded).length;
  const isUntried = sync.state === 'unseen' && (!hasWorked || (busy > 0 && busy < loops.length / 4));
  const hasNoOther = lines.some(
    ({ milestone }) =>
      milestone?.kind === 'workers-started' && failing.length >= (milestone.kinds ?? Infinity),
  );
  const outages = failing.map(({ failure, source }): Outage => {
    const { line, since, count, lastAt, persists } = failure;
    const named = rootOf(fullStatement(line, lines, false), attempt, line);
    const isOptional = named?.finding.id === 'crd-missing' && isBuiltInKind(source);
    const stopsAll = isFromTheStart(since, attempt)
      ? isUntried && !isOptional
      : failing.length >= 3 && !isOptional;
    const own = loops.filter((loop) => livesOn(loop, source, attempt));
    const stuck = stuckLoops(attempt, loops);
    const waits =
      stuckWorkers &&
      `Every worker of ${stuckWorkers.queue} has been busy for ${formatDuration(stuckWorkers.forMs)}`;
    return {
      part: source,
      lead: `It cannot watch ${source}`,
      stops:
        stopsAll || hasNoOther || named?.stopsAll || stuck === 'all'
          ? 'all'
          : [...own, ...stuck, ...mostlyUnsynced(loops, attempt)],
      root: named?.finding ?? null,
      reason: named?.finding.id ?? 'failing',
      failure,
      evidence: [
        evidence(
          'inferred',
          `Its informer has failed ${plural(count, 'time')} in ${formatDuration(lastAt - since)}`,
          since,
        ),
        ...(waits ? [evidence('metrics', waits)] : []),
      ],
      since,
      persists,
    };
  });
  // A metadata informer goes by its resource, and may stand beside a typed one for the same kind.
  return outages.filter(
    ({ part, root }) =>
      part !== root?.subject || !outages.some((other) => other.part !== part && other.root?.subject === part),
  );
}

/** The kinds that it has said it will do without, by name. */
export function skippedSources({ lines, answers }: Attempt): Map<string, KeptLine> {
  const skipped = new Map<string, KeptLine>();
  for (const line of lines) {
    const { milestone } = line;
    if (milestone?.kind !== 'source-skipped') continue;
    if (!milestone.resumes || !answers.objectCounts.get(milestone.source)?.served)
      skipped.set(milestone.source, line);
  }
  return skipped;
}

function switchedOff(loops: Loop[], attempt: Attempt): Outage[] {
  const hasNothingElse = loops.length === 0 && logsEveryReconcile(attempt) && !hasSucceeded(attempt);
  return [...skippedSources(attempt)].map(([source, line]): Outage => {
    const since = line.at ?? attempt.until;
    const counts = { count: 1, since, lastAt: since, persists: true, stands: true };
    return {
      part: source,
      lead: `It runs without ${source}`,
      stops: hasNothingElse ? 'all' : [],
      reason: 'skipped',
      root: rootOf(fullStatement(line, attempt.lines, false), attempt)?.finding ?? null,
      failure: { line, text: statementText(line), loop: null, object: null, ...counts },
      evidence: hasNothingElse ? [evidence('inferred', 'It has handled no object of any other kind')] : [],
      since,
      persists: true,
    };
  });
}

function unsyncedLoops({ sync, partlySynced }: Attempt): Outage[] {
  const open = partlySynced
    ? sync.informers.filter((informer) => informer.state !== 'synced' && !informer.incidental)
    : [];
  return [...new Map(open.map((informer) => [informer.loop, informer.startedAt]))].map(([loop, since]) => ({
    part: loop ?? 'cache sync',
    lead: `${loop ? `Loop ${loop} has` : 'Some of its loops have'} not synced, and the others have`,
    stops: [],
    root: null,
    reason: 'unsynced',
    failure: null,
    evidence: [evidence('inferred', 'Its wait for its caches began, and its log shows no end to it', since)],
    since,
    persists: true,
  }));
}

function hungLoop(loops: Loop[], attempt: Attempt): Outage[] {
  const { stuckWorkers, until } = attempt;
  const root = stuckWorkers && outcomeOf(attempt);
  if (!stuckWorkers || root?.id !== 'startup-hang') return [];
  const [stops, since] = [stuckLoops(attempt, loops), until - stuckWorkers.forMs];
  return [
    {
      part: stuckWorkers.queue,
      lead: '',
      stops,
      root,
      reason: 'hung',
      failure: null,
      evidence: [],
      since,
      persists: true,
    },
  ];
}

/** What is out because objects do not reach its workers. */
export function informerOutages(failures: Failure[], loops: Loop[], attempt: Attempt): Outage[] {
  const failing = failingSources(failures, loops, attempt);
  // A failing informer explains a loop that waits, whether for its sync or inside a reconcile.
  const waiting = failing.some(({ persists }) => persists)
    ? []
    : [...unsyncedLoops(attempt), ...hungLoop(loops, attempt)];
  return [...failing, ...switchedOff(loops, attempt), ...waiting];
}
