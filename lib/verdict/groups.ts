import { waitId } from '../attempt/gather';
import { statusOf } from '../model/pod-status';
import type { NodeFact, PodFact } from '../observations/facts';
import { causeLabels } from '../view/finding';
import type { PodGroup } from '../view/rollout';
import { isLost } from './assess';
import type { Assessment } from './assessment';
import { isUnderWay, type LiveContainer } from './live-containers';

type Trait = PodGroup['inCommon'][number]['trait'];

const traits: Record<Trait, (pod: PodFact, node: NodeFact | undefined) => string | null | undefined> = {
  zone: (_, node) => node?.zone,
  architecture: (_, node) => node?.architecture,
  kernel: (_, node) => node?.kernel,
  'kubelet version': (_, node) => node?.kubeletVersion,
  revision: (pod) => pod.revision,
};

const stateLabels = {
  failing: 'Failing',
  starting: 'Starting',
  unknown: 'Node not reporting',
  healthy: 'Healthy',
};
const states = Object.keys(stateLabels);
const lost = { state: 'unknown', label: stateLabels.unknown } as const;

function stateOf(liveContainer: LiveContainer): PodGroup['state'] {
  if (liveContainer.lost) return 'unknown';
  if (liveContainer.blamed) return 'failing';
  return isUnderWay(liveContainer) ? 'starting' : 'healthy';
}

/** What every pod of the group has, and fewer than half of the healthy ones. One pod shares everything with itself. */
function inCommon(pods: PodFact[], healthy: PodFact[], { cluster }: Assessment): PodGroup['inCommon'] {
  if (pods.length < 2 || healthy.length === 0) return [];
  return (Object.keys(traits) as Trait[]).flatMap((trait) => {
    const valueOf = (pod: PodFact): string | null | undefined =>
      traits[trait](pod, cluster.nodes.get(pod.node ?? '')?.fact);
    const value = pods[0] && valueOf(pods[0]);
    if (!value || pods.some((pod) => valueOf(pod) !== value)) return [];
    return healthy.filter((pod) => valueOf(pod) === value).length < healthy.length / 2
      ? { trait, value }
      : [];
  });
}

type Gathered = Omit<PodGroup, 'count' | 'inCommon'> & { facts: PodFact[] };

const mostUnexaminedListed = 200;

/** Each pod goes by its container that matters most. */
function examinedGroups({ liveContainers }: Assessment): Gathered[] {
  const groups = new Map<string, Gathered>();
  const placed = new Set<string>();
  for (const liveContainer of liveContainers) {
    const { pod, id } = (liveContainer.blamed ?? liveContainer.current).attempt;
    if (!pod || placed.has(pod.uid)) continue;
    placed.add(pod.uid);
    const [state, cause] = [stateOf(liveContainer), liveContainer.blamed?.cause?.id ?? null];
    const label = cause ? causeLabels[cause] : stateLabels[state];
    const group = groups.get(label) ?? { state, cause, label, examined: true, pods: [], facts: [] };
    group.pods.push({ name: pod.name, node: pod.node, attempt: id });
    group.facts.push(pod);
    groups.set(label, group);
  }
  return [...groups.values()];
}

function unexaminedGroups({ unexamined, cluster }: Assessment): Gathered[] {
  const groups = new Map<string, Gathered>();
  for (const report of unexamined) {
    const { fact: pod, status } = report;
    const { state, label } = isLost(report, cluster) ? lost : status;
    if (state === 'over') continue;
    const group = groups.get(label) ?? { state, cause: null, label, examined: false, pods: [], facts: [] };
    if (group.facts.push(pod) <= mostUnexaminedListed)
      group.pods.push({ name: pod.name, node: pod.node, attempt: latestAttemptId(pod) });
    groups.set(label, group);
  }
  return [...groups.values()];
}

function latestAttemptId({ uid, containers }: PodFact): string {
  const container = containers.find(({ ready }) => !ready) ?? containers.at(-1);
  if (container && container.state.kind !== 'waiting') return container.state.runId;
  return container?.lastState?.runId ?? waitId(uid, container?.name ?? '');
}

/** A sample is not drawn at random, so what its pods share counts only if the others like them do too. */
function withTheirLike({ facts, examined }: Gathered, { unexamined }: Assessment): PodFact[] {
  if (!examined || facts.length < 2) return facts;
  const troubles = new Set(facts.map((pod) => statusOf(pod).trouble));
  return facts.concat(
    unexamined.filter(({ status }) => troubles.has(status.trouble)).map(({ fact }) => fact),
  );
}

export function groupsOf(assessment: Assessment): PodGroup[] {
  const groups = [...examinedGroups(assessment), ...unexaminedGroups(assessment)];
  const healthy = groups.flatMap(({ state, facts }) => (state === 'healthy' ? facts : []));
  return groups
    .map((group): PodGroup => {
      const { state, cause, label, examined, pods, facts } = group;
      return {
        ...{ state, cause, label, examined, count: facts.length },
        pods: pods.sort((a, b) => a.name.localeCompare(b.name)),
        inCommon: state === 'healthy' ? [] : inCommon(withTheirLike(group, assessment), healthy, assessment),
      };
    })
    .sort(
      (a, b) =>
        states.indexOf(a.state) - states.indexOf(b.state) ||
        Number(b.examined) - Number(a.examined) ||
        b.count - a.count,
    );
}
