import type { Observation } from '../../../lib/observations/observation';
import type { RevisionFact } from '../../../lib/observations/rollout';
import { crashingRelease } from './crashing-release';
import { HOUR, type Plan, type Schedule } from './plan';
import { soundRelease } from './sound-release';
import { needed, ofType, type Templates } from './templates';

const REVISIONS_KEPT = 10;
const cluster = 'lab';

const byTime = (a: Observation, b: Observation): number => a.at - b.at;

/** Every observation of the plan in time order, an hour at a time. */
export function* storyOf(plan: Plan, templates: Templates, fullness: number): Generator<Observation[]> {
  const sources = [
    clusterStory(plan, templates).values(),
    ...plan.schedules.map((schedule) => controllerStory(schedule, plan, templates, fullness)),
  ].map((rest) => ({ rest, next: rest.next() }));
  for (let before = plan.from + HOUR; sources.some(({ next }) => !next.done); before += HOUR) {
    const hour: Observation[] = [];
    for (const source of sources)
      for (; !source.next.done && source.next.value.at < before; source.next = source.rest.next())
        hour.push(source.next.value);
    yield hour.sort(byTime);
  }
}

function clusterStory({ from, unobserved, schedules }: Plan, { nodes }: Templates): Observation[] {
  const survey = (at: number): Observation[] => [
    { type: 'connected', at, cluster },
    ...nodes.map(({ type, node }) => ({
      type,
      at,
      node: { ...node, ready: node.ready && { ...node.ready, changedAt: from - HOUR } },
    })),
    { type: 'surveyed', at: at + 1000, workloadsSeen: schedules.length },
  ];
  const reason = 'whyz was not running, and has yet to reach the cluster.';
  return [
    ...survey(from),
    ...unobserved.flatMap((gap): Observation[] => [
      { type: 'disconnected', at: gap.from, cluster, reason },
      ...survey(gap.to),
    ]),
  ];
}

function* controllerStory(
  { subject, releases }: Schedule,
  plan: Plan,
  templates: Templates,
  fullness: number,
): Generator<Observation, undefined> {
  const revisions: RevisionFact[] = [];
  for (const release of releases) {
    const isCurrent = release === releases.at(-1);
    const told = release.crashes
      ? crashingRelease(templates.crash, subject, release)
      : soundRelease(templates, subject, release, fullness, isCurrent);
    const revision = needed(ofType(told, 'revisions').at(-1)?.revisions[0], 'a revision');
    revisions.push({ ...revision, number: release.number });
    const workloads = ofType(told, 'workload');
    // Format 1 keeps 61 of a workload's statuses in all.
    const thinned = new Set<Observation>(workloads.slice(1, -1));
    for (const { workload } of workloads) {
      workload.createdAt = releases[0]?.from ?? null;
      if (workload.rollout)
        workload.rollout.generation = workload.rollout.observedGeneration = release.number;
    }
    for (const each of ofType(told, 'revisions')) each.revisions = revisions.slice(-REVISIONS_KEPT);
    yield* [...told, ...(isCurrent ? [] : deletions(told, release.to - 2000))]
      .filter((each) => !thinned.has(each))
      .filter(({ at }) => !plan.unobserved.some(({ from, to }) => from <= at && at <= to))
      .sort(byTime);
  }
}

/** Each pod is told to go, exits cleanly if it runs, and is gone. */
function deletions(told: Observation[], at: number): Observation[] {
  const latest = new Map(ofType(told, 'pod').map((each) => [each.pod.uid, each]));
  return [...latest.values()].flatMap(({ controller, pod }): Observation[] => {
    const exit = {
      kind: 'terminated',
      finishedAt: at,
      exitCode: 0,
      reason: 'Completed',
      message: null,
    } as const;
    const containers = pod.containers.map((container) => ({
      ...container,
      ready: false,
      state: container.state.kind === 'running' ? { ...container.state, ...exit } : container.state,
    }));
    return [
      { type: 'pod', at, controller, pod: { ...pod, deletingSince: at } },
      { type: 'pod', at: at + 300, controller, pod: { ...pod, deletingSince: at, containers } },
      { type: 'pod-gone', at: at + 1000, controller, podUid: pod.uid },
    ];
  });
}
