import type {
  ContainerFact,
  EventFact,
  PodFact,
  TerminatedState,
  WorkloadFact,
} from '../../observations/facts';
import { workloadKind } from '../../kube/kinds/registry';

export type Owner = Pick<WorkloadFact, 'kind' | 'name'>;

export interface PodDraft {
  pod: PodFact;
  owner: Owner | null;
}

/** An event before it is dated and matched to its object. */
export interface EventDraft extends Omit<EventFact, 'uid'> {
  line: number;
  namespace: string;
  /** The ages that stand for `firstAt` and `lastAt`. */
  ages: { first: number; last: number } | null;
}

/** What the readers have found in one file so far. */
export interface Reading {
  pods: PodDraft[];
  /** Rows of `kubectl get pods`, which give way to anything more detailed. */
  listed: PodDraft[];
  workloads: WorkloadFact[];
  events: EventDraft[];
  /** The object that `kubectl describe` prints from each line on. */
  described: { line: number; namespace: string; about: EventFact['about'] }[];
  consumed: Set<number>;
}

/** For a run that is known to have ended, but not how. */
export const unknownExitCode = -1;

export function endedRun(change: Partial<TerminatedState> = {}): TerminatedState {
  const unknown = { startedAt: null, finishedAt: null, reason: null, message: null };
  return { kind: 'terminated', runId: '', exitCode: unknownExitCode, ...unknown, ...change };
}

export function blankContainer(name: string, role: ContainerFact['role'] = 'main'): ContainerFact {
  return {
    name,
    role,
    image: '',
    args: [],
    ports: [],
    probes: { startup: null, liveness: null, readiness: null },
    memoryLimitBytes: null,
    hostPaths: [],
    ready: false,
    restartCount: 0,
    state: { kind: 'waiting', reason: null, message: null },
    lastState: null,
  };
}

export function blankPod(name: string = '', namespace: string = ''): PodDraft {
  const unknown = { node: null, ip: null, revision: null, createdAt: null, deletingSince: null };
  const status = { phase: 'Unknown', reason: null, message: null, conditions: [], containers: [] };
  const spec = { hostNetwork: false, serviceAccount: '', settings: {}, settingErrors: [] };
  return { pod: { uid: '', namespace, name, ...unknown, ...status, ...spec }, owner: null };
}

export function blankWorkload({ kind, name }: Owner, namespace: string): WorkloadFact {
  const counts = { desired: 1, ready: 0, updated: 0, progressDeadlineMs: null };
  const rest = { createdAt: null, pickedBecause: [], conditions: [], settings: {}, settingErrors: [] };
  return { uid: `${namespace}/${kind}/${name}`, namespace, kind, name, ...counts, ...rest };
}

/** Generated suffixes have no vowels, which tells them from words. */
const templateHash = /-[bcdfghj-np-tv-z0-9]{6,10}$/;
const podSuffix = /-(?:[bcdfghj-np-tv-z2-9]{5})?$/;

export function ownerOf(kind: string, name: string): Owner | null {
  if (kind === 'ReplicaSet' || kind === 'ReplicationController')
    return { kind: 'Deployment', name: name.replace(/-[a-z0-9]{1,10}$/, '') };
  return workloadKind(kind) ? { kind, name } : null;
}

/** Only a Deployment's pods have names that give their owner away. */
export function ownerByPodName(name: string): Owner | null {
  const set = name.replace(podSuffix, '');
  return set !== name && templateHash.test(set) ? ownerOf('ReplicaSet', set) : null;
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

const logOpening =
  /^(?:[IWEF]\d{4} |\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|\{"|(?:time|ts|level)=|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|panic: |fatal error: |goroutine \d|Traceback |Exception |Caused by: |Usage:|Error: |error: |[$#>] |kubectl )/;

/** A log record or a command, which ends whatever kubectl was printing. */
export function startsSomethingElse(text: string): boolean {
  return logOpening.test(text.trimStart());
}
