import type { NodeFact, PodFact } from '../observations/facts';
import { causeLabels } from '../view/finding';
import type { PodGroup } from '../view/rollout';
import type { Assessment } from './assessment';
import { isUnderWay, type Standing } from './standing';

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

function stateOf(standing: Standing): PodGroup['state'] {
  if (standing.lost) return 'unknown';
  if (standing.blamed) return 'failing';
  return isUnderWay(standing) ? 'starting' : 'healthy';
}

/** What every pod of the group has, and fewer than half of the healthy ones. One pod shares everything with itself. */
function inCommon(pods: PodFact[], healthy: PodFact[], { cluster }: Assessment): PodGroup['inCommon'] {
  if (pods.length < 2 || healthy.length === 0) return [];
  return (Object.keys(traits) as Trait[]).flatMap((trait) => {
    const valueOf = (pod: PodFact): string | null | undefined =>
      traits[trait](pod, cluster.nodes.get(pod.node ?? '')?.fact);
    const [value, ...others] = new Set(pods.map(valueOf));
    const amongHealthy = healthy.filter((pod) => valueOf(pod) === value).length;
    return value && others.length === 0 && amongHealthy < healthy.length / 2 ? { trait, value } : [];
  });
}

/** Each live pod goes by its container that matters most. */
export function groupsOf(assessment: Assessment): PodGroup[] {
  const groups = new Map<string, PodGroup & { facts: PodFact[] }>();
  const placed = new Set<string>();
  for (const standing of assessment.standings) {
    const { pod, id } = (standing.blamed ?? standing.current).attempt;
    if (!pod || placed.has(pod.uid)) continue;
    placed.add(pod.uid);
    const [state, cause] = [stateOf(standing), standing.blamed?.cause?.id ?? null];
    const label = cause ? causeLabels[cause] : stateLabels[state];
    const group = groups.get(label) ?? { state, cause, label, pods: [], inCommon: [], facts: [] };
    group.pods.push({ name: pod.name, node: pod.node, attempt: id });
    group.facts.push(pod);
    groups.set(label, group);
  }
  const healthy = groups.get(stateLabels.healthy)?.facts ?? [];
  return [...groups.values()]
    .map(({ facts, ...group }) => ({
      ...group,
      pods: group.pods.sort((a, b) => a.name.localeCompare(b.name)),
      inCommon: group.state === 'healthy' ? [] : inCommon(facts, healthy, assessment),
    }))
    .sort((a, b) => states.indexOf(a.state) - states.indexOf(b.state) || b.pods.length - a.pods.length);
}
