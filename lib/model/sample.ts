import { holderIsNodeOf, holderIsPod } from '../kube/ownership';
import { statusOf } from './pod-status';
import type { ControllerState, PodState } from './state';

/** Of a controller with more pods than this, only a sample is examined. */
export const mostPodsExamined = 100;

/** Pods in trouble are polled every second, which the probe budget allows for only so many. */
const mostInTrouble = 50;
const witnessesPerStatus = 3;

/** At most `size` for each key, in the given order. */
function groupBy(pods: PodState[], size: number, keyOf: (pod: PodState) => string): PodState[][] {
  const byRevision = new Map<string | null, Map<string, PodState[]>>();
  for (const pod of pods) {
    const groups = byRevision.get(pod.fact.revision) ?? new Map<string, PodState[]>();
    const key = keyOf(pod);
    const group = groups.get(key) ?? [];
    if (group.length === 0) byRevision.set(pod.fact.revision, groups.set(key, group));
    if (group.length < size) group.push(pod);
  }
  return [...byRevision.values()].flatMap((groups) => [...groups.values()]);
}

function takeInTurns(sample: Set<string>, groups: PodState[][], upTo: number): void {
  for (let turn = 0; groups.some((group) => turn < group.length); turn++) {
    for (const pod of groups.flatMap((group) => group[turn] ?? [])) {
      if (sample.size >= upTo) return;
      sample.add(pod.fact.uid);
    }
  }
}

/**
 * The uids of the pods to examine, most telling first, or null for all of them: lease holders, a few in each
 * state of each revision, those in trouble, then the rest. A pod that was examined keeps its place.
 */
export function sampleOf({ pods, leases, examined }: ControllerState): Set<string> | null {
  if (pods.size <= mostPodsExamined) return null;
  const [known, others]: [PodState[], PodState[]] = [[], []];
  for (const [uid, pod] of pods) if (pod.goneAt === null) (examined.has(uid) ? known : others).push(pod);
  const present = known.concat(others);
  if (present.length <= mostPodsExamined) return null;

  const holders = [...leases.values()].flatMap(({ holder }) => holder ?? []).slice(0, witnessesPerStatus);
  const leaders = holders.map((holder) =>
    present.filter(({ fact }) => holderIsPod(holder, fact) || holderIsNodeOf(holder, fact)),
  );
  const witnesses = groupBy(present, witnessesPerStatus, ({ fact }) => statusOf(fact).label);
  const live = present.filter(({ fact }) => statusOf(fact).state !== 'over');
  const alike = groupBy(live, mostPodsExamined, ({ fact }) => statusOf(fact).trouble);
  const isCalm = (group: PodState[]): boolean => group.every(({ fact }) => statusOf(fact).trouble === '');

  const sample = new Set<string>();
  takeInTurns(sample, [...leaders, ...witnesses], mostPodsExamined);
  takeInTurns(
    sample,
    alike.filter((group) => !isCalm(group)),
    mostInTrouble,
  );
  takeInTurns(sample, alike.filter(isCalm), mostPodsExamined);
  return sample;
}
