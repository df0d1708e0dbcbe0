import type { PodReport } from '../model/state';
import type { PodFact } from '../observations/facts';
import type { Assessment } from './assessment';

/** The live pods of one revision. */
export interface RevisionPods {
  first: PodFact;
  pods: number;
  /** By the pod's condition, which readiness gates can hold back. */
  ready: number;
  containersReady: number;
  failingUnexamined: number;
}

export interface PodCounts {
  pods: number;
  newest: PodFact | null;
  byRevision: Map<string | null, RevisionPods>;
  restartsUnexamined: number;
}

/** It is asked for often, and there may be thousands of pods. */
const taken = new WeakMap<Assessment, PodCounts>();

function count(podCounts: PodCounts, { fact: pod, status }: PodReport, isExamined: boolean): void {
  const { state, ready, containersReady, restarts } = status;
  let headcount = podCounts.byRevision.get(pod.revision);
  if (!headcount) {
    headcount = { first: pod, pods: 0, ready: 0, containersReady: 0, failingUnexamined: 0 };
    podCounts.byRevision.set(pod.revision, headcount);
  }
  podCounts.pods++;
  headcount.pods++;
  if (ready) headcount.ready++;
  if (containersReady) headcount.containersReady++;
  if ((pod.createdAt ?? 0) >= (podCounts.newest?.createdAt ?? 0)) podCounts.newest = pod;
  if (isExamined) return;
  podCounts.restartsUnexamined += restarts;
  if (state === 'failing') headcount.failingUnexamined++;
}

/** Counts the pods that are live, examined or not. */
export function countPods(assessment: Assessment): PodCounts {
  let podCounts = taken.get(assessment);
  if (podCounts) return podCounts;
  podCounts = { pods: 0, newest: null, byRevision: new Map(), restartsUnexamined: 0 };
  const examined = new Set(assessment.histories.flatMap(({ pod, live }) => (live && pod ? pod : [])));
  for (const pod of examined) count(podCounts, pod, true);
  for (const pod of assessment.unexamined) count(podCounts, pod, false);
  taken.set(assessment, podCounts);
  return podCounts;
}
