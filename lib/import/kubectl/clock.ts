import { undatedNow } from '../../parse/undated';
import type { EventDraft, Reading } from './reading';

/** Ages are coarse. Events of the same age happened in the order of a pod's life. */
const lifeOrder = [
  'FailedScheduling',
  'FailedCreate',
  'Scheduled',
  '',
  'Pulling',
  'Failed',
  'Pulled',
  'Created',
  'Started',
  'Unhealthy',
  'Killing',
  'BackOff',
  'SuccessfulCreate',
];

function rankOf({ reason }: EventDraft): number {
  return lifeOrder.indexOf(lifeOrder.includes(reason) ? reason : '');
}

/** Every date is a lower bound on the present, and so is a date plus the age of what came after it. */
export function capturedAtOf(
  { pods, workloads, events }: Reading,
  eventsOf: (uid: string) => EventDraft[],
): number | null {
  const bounds = [
    ...events.map(({ lastAt }) => lastAt),
    ...workloads.flatMap(({ conditions }) => conditions.map(({ changedAt }) => changedAt)),
  ];
  for (const { pod } of pods) {
    const own = eventsOf(pod.uid);
    bounds.push(pod.createdAt);
    for (const { changedAt } of pod.conditions) bounds.push(changedAt);
    // Describe's "Start Time" is when the pod reached its node.
    for (const { ages, reason } of own)
      if (pod.createdAt && ages && !/Scheduling|ScaleUp|Nominated/.test(reason))
        bounds.push(pod.createdAt + ages.first);
    for (const { name, state, lastState, restartCount } of pod.containers) {
      const run = state.kind === 'waiting' ? lastState : state;
      bounds.push(run?.startedAt ?? null, run?.kind === 'terminated' ? run.finishedAt : null);
      const started = own.findLast(({ reason, about }) => reason === 'Started' && about.container === name);
      if (run?.startedAt && started?.ages && started.count > restartCount)
        bounds.push(run.startedAt + started.ages.last);
    }
  }
  return bounds.reduce((latest, at) => (at !== null && at > (latest ?? 0) ? at : latest), null);
}

/** Gives every event its times, and returns the present. One with neither date nor age follows the row above it. */
export function dateEvents(events: EventDraft[], capturedAt: number | null): number {
  const now = capturedAt ?? undatedNow;
  const timeOf = ({ ages, lastAt }: EventDraft): number | null => (ages ? now - ages.last : lastAt);
  const times = events.map(timeOf);
  let previous =
    times.reduce<number>((first, at) => Math.min(first, at ?? first), now) - 1000 * (events.length + 1);
  const undated = times.every((at) => at === null);
  for (const [index, event] of events.entries()) {
    const own = times[index] ?? null;
    // The scheduler's events often have no time, though they come first.
    const early = own === null && !undated && /^(?:FailedScheduling|Scheduled)$/.test(event.reason);
    const at = own ?? (early ? now - 86_400_000 : previous + 1000);
    if (!early) previous = at;
    event.lastAt = at - lifeOrder.length + rankOf(event);
    event.firstAt = Math.min(
      event.lastAt,
      event.ages ? event.lastAt - (event.ages.first - event.ages.last) : (event.firstAt ?? at),
    );
  }
  return now;
}
