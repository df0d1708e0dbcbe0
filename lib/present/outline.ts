import type { ControllerEntry } from '../view/entry';
import type { Deadline, Phase } from '../view/phases';
import type { Assessment } from '../verdict/assessment';
import { stateOf } from './attempt-view';
import { foremostOf } from './detail-view';

/** The little that metrics need beyond an entry, at a fraction of the cost of a detail. */
export interface Outline {
  /** Of the attempt that matters most, as are `deadlines`, finished ones included. */
  phases: Phase[];
  deadlines: Deadline[];
  /** Of the pod whose queues the entry lists. */
  queues: { count: number; processDown: boolean };
}

export function outlineOf(assessment: Assessment, entry: ControllerEntry): Outline {
  const focus = foremostOf(assessment, entry)?.attempt;
  const pod = entry.queues[0]?.pod;
  const latest = assessment.histories.flatMap((containerHistory) =>
    pod !== undefined && containerHistory.pod?.fact.name === pod && containerHistory.pod.goneAt === null
      ? (containerHistory.attempts.at(-1) ?? [])
      : [],
  );
  // An entry's list is cut short.
  const all = focus?.pod?.name === pod ? focus?.queues.value : null;
  return {
    phases: focus?.phases ?? [],
    deadlines: focus?.deadlines ?? [],
    queues: {
      count: Math.max(entry.queues.length, all?.length ?? 0),
      processDown: latest.some((judged) => stateOf(judged) === 'crashed'),
    },
  };
}
