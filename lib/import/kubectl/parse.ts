import type { NumberedLine, SavedObjects } from '../saved';
import { capturedAtOf, dateEvents } from './clock';
import { describeMark, readDescribed } from './describe';
import { documentMark, readDocuments } from './documents';
import { inferStates } from './infer-states';
import { matchContainers } from './match-containers';
import { matchObjects } from './match-objects';
import { markOomKills, oomVictims } from './node-oom';
import { lineFinder } from './quotes';
import { indentOf, type EventDraft, type Reading } from './reading';
import { readTables } from './tables';

/** Far above a real pod's, and low enough for the passes that compare them with each other. */
const limits = { eventsPerPod: 200, containersPerPod: 100 };

const tableMark =
  /(?:^|\s)(?:Normal|Warning|Scheduled|Pull(?:ed|ing)|Killing|Unhealthy|BackOff|Failed[A-Z]\w{1,30}|kubelet,?|\d{1,3}\/\d{1,6})\s|Back-off |probe, will be restarted|is waiting to start: |MountVolume\.|Error creating: |Failed to pull image|pod sandbox|mount volumes/;

function dedent(lines: NumberedLine[]): NumberedLine[] {
  const margin = lines.reduce(
    (least, { text }) => (text.trim() ? Math.min(least, indentOf(text)) : least),
    Infinity,
  );
  return lines.map(({ number, text }) => ({ number, text: text.slice(margin).trimEnd() }));
}

function eventsByObject(events: EventDraft[]): (uid: string) => EventDraft[] {
  const groups = new Map<string | null, EventDraft[]>();
  for (const event of events) {
    const group = groups.get(event.about.uid) ?? [];
    groups.set(event.about.uid, group);
    group.push(event);
  }
  return (uid) => groups.get(uid)?.slice(-limits.eventsPerPod) ?? [];
}

export function mayHoldKubectlOutput(lines: NumberedLine[]): boolean {
  return lines.some(({ text }) => documentMark.test(text) || describeMark.test(text) || tableMark.test(text));
}

/** The facts in whatever kubectl printed among these lines; null for an ordinary log. */
export function parseKubectlOutput(input: NumberedLine[]): SavedObjects | null {
  if (!mayHoldKubectlOutput(input)) return null;
  const has = (mark: RegExp): boolean => input.some(({ text }) => mark.test(text));
  const [documents, described] = [documentMark, describeMark].map(has);

  const lines = dedent(input);
  const reading: Reading = {
    pods: [],
    listed: [],
    workloads: [],
    events: [],
    described: [],
    consumed: new Set(),
  };
  if (documents) readDocuments(lines, reading);
  if (described) readDescribed(lines, reading);
  readTables(lines, reading);
  if (reading.consumed.size === 0) return null;

  const victims = oomVictims(reading.events);
  matchObjects(reading);
  const eventsOf = eventsByObject(reading.events);
  for (const { pod } of reading.pods) {
    pod.containers = pod.containers.slice(0, limits.containersPerPod);
    matchContainers(pod, eventsOf(pod.uid));
  }
  const capturedAt = capturedAtOf(reading, eventsOf);
  const now = dateEvents(reading.events, capturedAt);
  for (const { pod } of reading.pods) inferStates(pod, eventsOf(pod.uid), now);
  markOomKills(
    reading.pods.map(({ pod }) => pod),
    victims,
  );

  return {
    workloads: reading.workloads,
    pods: reading.pods,
    events: reading.events.map(({ line, ages, ...event }, index) => ({
      ...event,
      uid: `${index}/${event.reason}@${event.lastAt}`,
    })),
    capturedAt,
    lineOf: lineFinder(lines, reading),
    consumed: reading.consumed,
  };
}
