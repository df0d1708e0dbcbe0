import type { PodReport } from '../model/state';
import type { PodFact } from '../observations/facts';
import type { Assessment } from './assessment';

/** The live pods of one revision. */
export interface Headcount {
  first: PodFact;
  pods: number;
  /** By the pod's condition, which readiness gates can hold back. */
  ready: number;
  containersReady: number;
  failingUnexamined: number;
}

export interface Census {
  pods: number;
  newest: PodFact | null;
  byRevision: Map<string | null, Headcount>;
  restartsUnexamined: number;
}

/** It is asked for often, and there may be thousands of pods. */
const taken = new WeakMap<Assessment, Census>();

function count(census: Census, { fact: pod, status }: PodReport, isExamined: boolean): void {
  const { state, ready, containersReady, restarts } = status;
  let headcount = census.byRevision.get(pod.revision);
  if (!headcount) {
    headcount = { first: pod, pods: 0, ready: 0, containersReady: 0, failingUnexamined: 0 };
    census.byRevision.set(pod.revision, headcount);
  }
  census.pods++;
  headcount.pods++;
  if (ready) headcount.ready++;
  if (containersReady) headcount.containersReady++;
  if ((pod.createdAt ?? 0) >= (census.newest?.createdAt ?? 0)) census.newest = pod;
  if (isExamined) return;
  census.restartsUnexamined += restarts;
  if (state === 'failing') headcount.failingUnexamined++;
}

/** Counts the pods that are live, examined or not. */
export function censusOf(assessment: Assessment): Census {
  let census = taken.get(assessment);
  if (census) return census;
  census = { pods: 0, newest: null, byRevision: new Map(), restartsUnexamined: 0 };
  const examined = new Set(assessment.lineages.flatMap(({ pod, live }) => (live && pod ? pod : [])));
  for (const pod of examined) count(census, pod, true);
  for (const pod of assessment.unexamined) count(census, pod, false);
  taken.set(assessment, census);
  return census;
}
