import type { WorkloadFact } from '../observations/facts';
import type { AttemptSummary, ControllerDetail, PodSummary } from '../view/detail';
import type { PodGroup } from '../view/rollout';

/** The workload at one moment. */
export interface Subject {
  workload: WorkloadFact;
  detail: ControllerDetail;
}

/** All that one decision is made from. */
export interface GateInput {
  now: number;
  /** Null once it has been deleted. */
  subject: Subject | null;
  /** Why the data may be out of date, or null when it is current. */
  stale: string | null;
  /** whyz may not list its pods, and so has only the workload's own counts. */
  podsHidden: boolean;
}

export interface NewPod extends PodSummary {
  state: PodGroup['state'];
  /** Of the container that matters most: its present attempt, or the crash that it has yet to live down. */
  attempt: AttemptSummary | undefined;
}

/** The live pods of the revision that is wanted. */
export function newPodsOf({ workload, detail }: Subject): NewPod[] {
  const attempts = new Map(detail.attempts.map((attempt) => [attempt.id, attempt]));
  const wanted = new Map(
    detail.pods
      .filter(({ gone, leaving }) => !gone && !leaving)
      .filter(({ revision }) => workload.kind === 'Pod' || revision === detail.rollout?.revision)
      .map((pod) => [pod.name, pod]),
  );
  return detail.groups.flatMap(({ state, pods }) =>
    pods.flatMap(({ name, attempt }) => {
      const pod = wanted.get(name);
      return pod ? { ...pod, state, attempt: attempts.get(attempt) } : [];
    }),
  );
}

/** `pods` are only those that were examined. */
export function newPodCount({ detail }: Subject, pods: NewPod[]): number {
  return detail.sample ? (detail.rollout?.revisions.find(({ wanted }) => wanted)?.pods ?? 0) : pods.length;
}

/** Until Kubernetes has seen the latest spec, the status and the pods are those of the one before. */
export function isObserved({ rollout }: WorkloadFact): boolean {
  return !rollout || rollout.observedGeneration >= rollout.generation;
}
