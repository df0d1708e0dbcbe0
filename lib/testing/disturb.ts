/** Delivers a history as collectors do on a bad day. */
import type { PodFact } from '../observations/facts';
import type { Observation, ObservationOf } from '../observations/observation';

/** Returns a whole number below `sides`. Zero always means "leave it alone". */
export type Dice = (sides: number) => number;

const longestDelayMs = 20_000;

/** Order holds only within one of these. */
function streamOf(observation: Observation): string {
  if (observation.type === 'pod') return `pod ${observation.pod.uid}`;
  if (observation.type === 'pod-gone') return `pod ${observation.podUid}`;
  if (observation.type === 'event') return `event ${observation.event.uid}`;
  return 'run' in observation ? `${observation.type} ${observation.run.id}` : observation.type;
}

/** What a status proves. */
function evidenceIn({ uid, containers, deletingSince }: PodFact): string[] {
  return containers.flatMap(({ state, lastState, ready }) => [
    `pod ${uid}`,
    deletingSince === null ? `staying ${uid}` : `deleting ${uid}`,
    ...(lastState ? [`run ${lastState.runId}`, `end ${lastState.runId}`] : []),
    ...(state.kind === 'waiting' ? [] : [`run ${state.runId}`]),
    ...(state.kind === 'terminated' ? [`end ${state.runId}`] : []),
    ...(state.kind === 'running' && ready ? [`ready ${state.runId}`] : []),
    ...(state.kind === 'waiting' && state.message ? [`back-off ${lastState?.runId}`] : []),
  ]);
}

/** Leaves out states of an object whose evidence a later state still holds, as a relist does. */
function skipStates(history: Observation[], dice: Dice): Observation[] {
  const provedLater = new Set<string>();
  const later = new Map<string, Observation>();
  const isSuperseded = (observation: Observation, next: Observation | undefined): boolean => {
    if (observation.type === 'pod') return evidenceIn(observation.pod).every((fact) => provedLater.has(fact));
    if (observation.type === 'event') return next !== undefined && observation.event.count === 1;
    return (
      observation.type === 'lease' && next?.type === 'lease' && next.lease.holder === observation.lease.holder
    );
  };
  const kept = history.toReversed().filter((observation) => {
    if (isSuperseded(observation, later.get(streamOf(observation))) && dice(2) === 1) return false;
    later.set(streamOf(observation), observation);
    if (observation.type === 'pod') for (const fact of evidenceIn(observation.pod)) provedLater.add(fact);
    return true;
  });
  return kept.reverse();
}

/** Cuts batches in two, and starts some of them with lines that were sent before. */
function resumeLogs(history: Observation[], dice: Dice): Observation[] {
  const sent = new Map<string, ObservationOf<'log'>['lines']>();
  return history.flatMap((batch): Observation[] => {
    if (batch.type !== 'log') return [batch];
    const before = sent.get(batch.run.id) ?? [];
    sent.set(batch.run.id, [...before, ...batch.lines]);
    const lines = [...before.slice(before.length - dice(before.length + 1)), ...batch.lines];
    const cut = dice(lines.length + 1);
    const rest = { ...batch, lines: lines.slice(cut - dice(cut + 1)) };
    return cut === 0 ? [rest] : [{ ...batch, lines: lines.slice(0, cut), caughtUp: false }, rest];
  });
}

/** The evidence that a collector waits for before it can report this. */
function prerequisiteOf(observation: Observation, ended: Set<string>): string | null {
  if (observation.type === 'event') return `pod ${observation.event.about.uid}`;
  if (!('run' in observation)) return null;
  return `${ended.has(observation.run.id) ? 'end' : 'run'} ${observation.run.id}`;
}

/** The first two observations, the connection and the workload, stay first. */
export function disturb(history: Observation[], dice: Dice): Observation[] {
  const [opening, rest] = [history.slice(0, 2), history.slice(2)];
  const from = rest[dice(rest.length)]?.at ?? 0;
  const outage = { from, to: from + (dice(3) * longestDelayMs) / 2 };
  const streams = new Map<string, number>();
  const provedAt = new Map<string, number>();
  const arrivals: { due: number; observation: Observation }[] = [];

  const deliver = (observation: Observation, notBefore: number): number => {
    const stream = streamOf(observation);
    const lag = dice(3) === 0 ? 0 : (dice(100) * longestDelayMs) / 100;
    let due = Math.max(observation.at + lag, notBefore, streams.get(stream) ?? 0);
    if (due >= outage.from && due < outage.to) due = outage.to + dice(100);
    streams.set(stream, due);
    // A reading is dated by when it was taken, and all else by when it arrived.
    const isReading = observation.type === 'readyz' || observation.type === 'metrics';
    arrivals.push({ due, observation: isReading ? observation : { ...observation, at: due } });
    return due;
  };
  const deliverAndRepeat = (observation: Observation, notBefore: number): number => {
    const due = deliver(observation, notBefore);
    for (let repeats = dice(5) - 2; repeats > 0; repeats--) deliver(observation, due);
    return due;
  };

  const ended = new Set<string>();
  const prerequisites = new Map<Observation, string | null>();
  const resumed = resumeLogs(rest, dice);
  for (const observation of resumed) {
    prerequisites.set(observation, prerequisiteOf(observation, ended));
    const proved = observation.type === 'pod' ? evidenceIn(observation.pod) : [];
    for (const fact of proved) if (fact.startsWith('end ')) ended.add(fact.slice('end '.length));
  }
  const remaining = skipStates(resumed, dice);
  for (const observation of remaining.filter((each) => prerequisites.get(each) === null)) {
    const due = deliverAndRepeat(observation, 0);
    const proved = observation.type === 'pod' ? evidenceIn(observation.pod) : [];
    for (const fact of proved) if (!provedAt.has(fact)) provedAt.set(fact, due);
  }
  for (const observation of remaining) {
    const prerequisite = prerequisites.get(observation);
    if (prerequisite) deliverAndRepeat(observation, provedAt.get(prerequisite) ?? Infinity);
  }
  if (outage.to > outage.from) {
    arrivals.unshift(
      {
        due: outage.from,
        observation: { type: 'disconnected', at: outage.from, cluster: 'test', reason: 'EOF' },
      },
      { due: outage.to, observation: { type: 'connected', at: outage.to, cluster: 'test' } },
    );
  }
  return [...opening, ...arrivals.sort((a, b) => a.due - b.due).map(({ observation }) => observation)];
}
