import { crc32 } from 'node:zlib';
import type { Observation } from '../../lib/observations/observation';
import { isRoutine } from '../../lib/frameworks/read/routine';

/** Enough of a row to thin its series, or to choose it for a moment, without reading it. */
export interface IndexEntry {
  seq: number;
  at: number;
  bytes: number;
  /** Successive rows with one subject are a series. */
  subject: string;
  /** A digest of what a thinned series must still show changing. */
  state: number;
  /** A reading's queue depth, or a log's lines. */
  weight: number;
}

/** The subject of the statuses that a run keeps. They are never thinned. */
export const stageSubject = 'stage';

export const states = { gone: crc32('gone'), routine: crc32('routine') };

function subjectOf(observation: Observation): string {
  switch (observation.type) {
    case 'connected':
    case 'disconnected':
      return 'connection';
    case 'blind-spot':
      return `spot ${observation.spot.id}`;
    case 'blind-spot-cleared':
      return `spot ${observation.id}`;
    case 'node':
      return `node ${observation.node.name}`;
    case 'workload-gone':
      return 'workload';
    case 'pod-gone':
      return 'pod';
    case 'lease':
      return `lease ${observation.lease.namespace}/${observation.lease.name}`;
    case 'event':
      return `event ${observation.event.uid}`;
    case 'object-count':
      return `count ${observation.source}`;
    case 'permission':
      return `permission ${JSON.stringify(observation.denial)}`;
    case 'waiting-pods':
      return `waiting ${observation.node}`;
    case 'signal-lost':
      return observation.signal === 'log' ? 'log lost' : observation.signal;
    default:
      return observation.type;
  }
}

function stateOf(observation: Observation): string {
  switch (observation.type) {
    case 'readyz':
      return JSON.stringify(observation.reading);
    case 'metrics': {
      const { leader, loops } = observation.reading;
      const worked = loops.filter((loop) => (loop.reconciles ?? 0) + (loop.activeWorkers ?? 0) > 0);
      return `${leader} ${worked.length}`;
    }
    case 'lease':
      return observation.lease.holder ?? '';
    case 'node':
      return observation.node.ready?.status ?? '';
    case 'workload':
      return observation.workload.uid;
    case 'log':
      return observation.afterGap || !observation.lines.every(({ text }) => isRoutine(text))
        ? 'log'
        : 'routine';
    case 'pod':
      return `${observation.pod.containers.map(({ ready }) => ready).join()} ${observation.pod.deletingSince}`;
    case 'object-count':
      return String(observation.count);
    case 'workload-gone':
    case 'pod-gone':
    case 'blind-spot-cleared':
      return 'gone';
    default:
      return observation.type;
  }
}

function weightOf(observation: Observation): number {
  if (observation.type === 'log') return Math.max(observation.lines.length, 1);
  if (observation.type !== 'metrics') return 0;
  return observation.reading.queues.reduce((sum, { depth }) => sum + (depth ?? 0), 0);
}

const rowOverheadBytes = 40;

export function indexEntry(seq: number, observation: Observation, body: string): IndexEntry {
  return {
    seq,
    at: observation.at,
    bytes: Buffer.byteLength(body) + rowOverheadBytes,
    subject: subjectOf(observation),
    state: crc32(stateOf(observation)),
    weight: weightOf(observation),
  };
}

export function bySubject(entries: IndexEntry[]): Map<string, IndexEntry[]> {
  const series = new Map<string, IndexEntry[]>();
  for (const entry of entries)
    if (!series.get(entry.subject)?.push(entry)) series.set(entry.subject, [entry]);
  return series;
}

/** The state changed just before or just after it. */
export function isEdge(series: IndexEntry[], index: number): boolean {
  const [before, own, after] = [series[index - 1], series[index], series[index + 1]];
  return before?.state !== own?.state || (after !== undefined && after.state !== own?.state);
}
