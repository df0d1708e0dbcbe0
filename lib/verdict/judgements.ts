import type { AttemptFacts } from '../attempt/facts';
import type { AttemptContext } from '../attempt/interpret';
import type { ControllerState } from '../model/state';
import type { PodFact } from '../observations/facts';
import { isLogOnItsWay, judge, type Judge, type Judged } from './judge';

export const fewPods = 10;

interface Remembered {
  inputs: unknown[];
  at: number;
  judged: Judged;
  /** From 1 to 2. Pods that started together must not all fall due together. */
  stretch: number;
}

/** How long the passing of time alone may be ignored for a running attempt, among many. */
const goodForMs = { working: 2000, otherwise: 600 };

/** All that the rules read, but for the present time. */
function inputsOf(facts: AttemptFacts, context: AttemptContext, now: number): unknown[] {
  const { run, endedAt, isLatest, settings, events } = facts;
  const { answers, leases, gonePods, ...plain } = context;
  return [
    ...[run?.version, endedAt, isLatest, JSON.stringify(settings), isLogOnItsWay(facts, now)],
    ...[
      answers.version,
      ...Object.values(plain),
      ...leases,
      ...(leases.length > 0 ? gonePods : []),
      ...events,
    ],
  ];
}

/** Remembers what the rules said of each attempt, for as long as they would say the same. */
export class Judgements {
  /** By attempt. A change of the pod's status makes all of its attempts new. */
  private readonly remembered = new WeakMap<PodFact, Map<string, Remembered>>();
  private count = 0;

  /** Among many pods, a running attempt may be judged as of a moment ago. */
  judgeFor({ pods }: ControllerState): Judge {
    const amongMany = pods.size > fewPods;
    return (facts, context, now) => {
      const { pod, id } = facts;
      const hasEnded = facts.endedAt !== null;
      if (!pod || (!hasEnded && !amongMany)) return judge(facts, context, now);

      const inputs = inputsOf(facts, context, now);
      const ofPod = this.remembered.get(pod) ?? new Map<string, Remembered>();
      const earlier = ofPod.get(id);
      if (earlier && isSame(earlier.inputs, inputs) && (hasEnded || isRecent(earlier, now)))
        return earlier.judged;
      const judged = judge(facts, context, now);
      this.remembered.set(pod, ofPod);
      ofPod.set(id, { inputs, at: now, judged, stretch: 1 + (this.count++ % 10) / 10 });
      return judged;
    };
  }
}

function isSame(earlier: unknown[], inputs: unknown[]): boolean {
  return earlier.length === inputs.length && earlier.every((input, index) => input === inputs[index]);
}

function isRecent({ at, judged, stretch }: Remembered, now: number): boolean {
  return (
    Math.abs(now - at) < stretch * goodForMs[judged.attempt.progress === 'working' ? 'working' : 'otherwise']
  );
}
