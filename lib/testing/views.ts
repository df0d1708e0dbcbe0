import { unknown } from '../view/basis';
import type { LogEntry } from '../view/detail';
import type { ControllerEntry } from '../view/entry';
import type { SourceStatus } from '../view/source';

export function entryOf(name: string, changes: Partial<ControllerEntry> = {}): ControllerEntry {
  return {
    key: `db/Deployment/${name}`,
    namespace: 'db',
    kind: 'Deployment',
    name,
    verdict: 'healthy',
    headline: 'Working.',
    judgedByReadiness: false,
    cause: null,
    warnings: [],
    ignored: [],
    repeatingErrors: [],
    ready: 1,
    desired: 1,
    restarts: 0,
    examined: 0,
    crashes: [],
    phases: [],
    sync: unknown('No log.'),
    deadline: null,
    failingChecks: [],
    queues: [],
    rollout: null,
    blockedWrites: [],
    ...changes,
  };
}

export function sourceOf(changes: Partial<SourceStatus> = {}): SourceStatus {
  return {
    cluster: 'prod-eu',
    connection: 'connected',
    error: null,
    staleSince: null,
    observedSince: 0,
    surveyed: true,
    workloadsSeen: 9,
    blindSpots: [],
    recording: null,
    ...changes,
  };
}

export function logLine(number: number, at: number | null = null): LogEntry {
  return { number, at, level: 'info', text: `line ${number}`, readable: `line ${number}`, milestone: false };
}
