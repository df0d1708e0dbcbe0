import { holderIsNodeOf, holderIsPod } from '../kube/ownership';
import type { ControllerState, PodState } from './state';

/** Of a controller with more pods than this, only a sample is examined. */
export const mostPodsExamined = 100;

/** Pods in trouble are polled every second, which the probe budget allows for only so many. */
const mostInTrouble = 50;
const witnessesPerStatus = 3;

/** Pods by revision and by one more key, at most `size` of each, in the order given. */
class Groups {
  private readonly byRevision = new Map<string | null, Map<string, PodState[]>>();

  constructor(private readonly size: number) {}

  add(key: string, pod: PodState): void {
    let groups = this.byRevision.get(pod.fact.revision);
    if (!groups) this.byRevision.set(pod.fact.revision, (groups = new Map<string, PodState[]>()));
    const group = groups.get(key);
    if (!group) groups.set(key, [pod]);
    else if (group.length < this.size) group.push(pod);
  }

  all(): PodState[][] {
    return [...this.byRevision.values()].flatMap((groups) => [...groups.values()]);
  }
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
  const witnesses = new Groups(witnessesPerStatus);
  const [troubled, calm] = [new Groups(mostInTrouble), new Groups(mostPodsExamined)];
  for (const pod of present) {
    const { state, label, trouble } = pod.status;
    witnesses.add(label, pod);
    if (state !== 'over') (trouble === '' ? calm : troubled).add(trouble, pod);
  }

  const sample = new Set<string>();
  takeInTurns(sample, [...leaders, ...witnesses.all()], mostPodsExamined);
  takeInTurns(sample, troubled.all(), mostInTrouble);
  takeInTurns(sample, calm.all(), mostPodsExamined);
  return sample;
}
