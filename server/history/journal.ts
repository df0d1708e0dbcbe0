import type { ControllerKey } from '../../lib/observations/key';
import type { Observation } from '../../lib/observations/observation';
import { controllerOf } from '../recording/narrow';
import { Ledger, type IndexEntry, type StoredRow, type RowStore } from './ledger';
import { PodFile } from './pod-file';
import { SeriesSet } from './series';

/** Everything stored about one controller, from its first sighting until it went. */
export interface ControllerFile {
  key: ControllerKey;
  lastAt: number;
  pods: Map<string, PodFile>;
  facts: SeriesSet;
  /** Its own events, and answers to questions. */
  statements: SeriesSet;
}

const statementsKept = 400;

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
    default:
      return observation.type;
  }
}

/** Observations filed by what they are about, so that each subject can be bounded and dropped whole. */
export class Journal {
  readonly ledger: Ledger;
  readonly cluster: SeriesSet;
  readonly files = new Set<ControllerFile>();
  /** The controllers that are not known to be gone. */
  readonly present = new Map<ControllerKey, ControllerFile>();
  /** It is a copy that gave up past runs to fit in memory. */
  isThinned = false;

  constructor(rowStore: RowStore | null = null) {
    this.ledger = new Ledger(rowStore);
    this.cluster = new SeriesSet(this.ledger);
  }

  add(observation: Observation): void {
    this.file(this.ledger.add(observation), observation);
  }

  adopt(row: StoredRow, observation: Observation): void {
    this.file(this.ledger.adopt(row), observation);
  }

  dropPod(file: ControllerFile, uid: string): void {
    file.pods.get(uid)?.clear();
    file.pods.delete(uid);
  }

  dropController(file: ControllerFile): void {
    for (const uid of file.pods.keys()) this.dropPod(file, uid);
    file.facts.clear();
    file.statements.clear();
    this.files.delete(file);
    if (this.present.get(file.key) === file) this.present.delete(file.key);
  }

  private file(entry: IndexEntry, observation: Observation): void {
    const key = controllerOf(observation);
    if (key === null) return this.cluster.add(subjectOf(observation), entry, observation);
    const file = this.present.get(key) ?? (observation.type === 'workload' ? this.open(key) : null);
    if (file && this.fileUnder(file, entry, observation)) file.lastAt = Math.max(file.lastAt, entry.at);
    else this.ledger.remove(entry);
    if (observation.type === 'workload-gone') this.present.delete(key);
  }

  private fileUnder(file: ControllerFile, entry: IndexEntry, observation: Observation): boolean {
    const { pods, facts, statements } = file;
    if ('run' in observation) return pods.get(observation.run.podUid)?.addSignal(entry, observation) ?? false;
    switch (observation.type) {
      case 'pod': {
        const pod = pods.get(observation.pod.uid) ?? new PodFile(this.ledger);
        pods.set(observation.pod.uid, pod);
        pod.addStatus(entry, observation);
        return true;
      }
      case 'pod-gone':
        pods.get(observation.podUid)?.addStatus(entry, observation);
        return pods.has(observation.podUid);
      case 'event': {
        const events = pods.get(observation.event.about.uid ?? '')?.events ?? statements;
        events.add(subjectOf(observation), entry, observation);
        return true;
      }
      case 'object-count':
      case 'permission':
      case 'waiting-pods':
        statements.add(subjectOf(observation), entry, observation);
        return true;
      case 'lease':
        for (const pod of pods.values())
          pod.heldLease ||= !pod.gone && (observation.lease.holder?.startsWith(pod.name) ?? false);
    }
    facts.add(subjectOf(observation), entry, observation);
    return true;
  }

  private open(key: ControllerKey): ControllerFile {
    const file = {
      key,
      lastAt: -Infinity,
      pods: new Map<string, PodFile>(),
      facts: new SeriesSet(this.ledger),
      statements: new SeriesSet(this.ledger, statementsKept),
    };
    this.files.add(file);
    this.present.set(key, file);
    return file;
  }
}
