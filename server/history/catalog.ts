import type { ControllerKey } from '../../lib/observations/key';
import type { Span } from '../../lib/view/detail';

/** What is known of some rows without reading them. They are kept or dropped together. */
interface Filed {
  id: number;
  firstAt: number;
  lastAt: number;
  bytes: number;
}

export interface ClusterPart extends Filed {
  kind: 'cluster';
  /** The namespaces that were watched from each time on. Empty is all. */
  scopes?: { from: number; namespaces: string[] }[];
}

export interface DroppedSpan extends Span {
  crashed: boolean;
}

/** A controller's workload, revisions, leases and own events, through every workload of that name. */
export interface ControllerPart extends Filed {
  kind: 'controller';
  controller: ControllerKey;
  gone: 'deleted' | 'unwatched' | null;
  /** The times of runs that retention has dropped. */
  dropped: DroppedSpan[];
  /** It was stored before whyz listed incidents, and those up to this time are still to be found. */
  unlistedUntil?: number;
}

/** A pod's events, and the statuses that tell nothing new of a run. */
export interface PodPart extends Filed {
  kind: 'pod';
  controller: ControllerKey;
  uid: string;
  name: string;
  node: string | null;
  revision: string | null;
  gone: boolean;
  heldLease: boolean;
  /** The runs that its latest status names. */
  inStatus: string[];
}

/** A run's log and readings, and the first pod status to tell of each stage of its life. */
export interface RunPart extends Filed {
  kind: 'run';
  controller: ControllerKey;
  uid: string;
  run: string;
  container: string;
  stages: string[];
  wasReady: boolean;
  /** More is known of it than its pod's status. */
  examined: boolean;
  end: { at: number; seq: number; exitCode: number } | null;
}

export type Part = ClusterPart | ControllerPart | PodPart | RunPart;

export interface PodFile {
  part: PodPart;
  runs: Map<string, RunPart>;
}

export interface ControllerFile {
  part: ControllerPart;
  pods: Map<string, PodFile>;
}

/** The parts by controller and pod, oldest first. It is all that whyz holds in memory of a history. */
export class Catalog {
  cluster: ClusterPart | null = null;
  readonly files = new Map<ControllerKey, ControllerFile>();

  constructor(parts: Part[]) {
    for (const part of parts) this.add(part);
  }

  add(part: Part): void {
    if (part.kind === 'cluster') this.cluster = part;
    else if (part.kind === 'controller') this.files.set(part.controller, { part, pods: new Map() });
    else if (part.kind === 'pod') this.podsOf(part)?.set(part.uid, { part, runs: new Map() });
    else this.podsOf(part)?.get(part.uid)?.runs.set(part.run, part);
  }

  delete(part: ControllerPart | PodPart | RunPart): void {
    if (part.kind === 'controller') this.files.delete(part.controller);
    else if (part.kind === 'pod') this.podsOf(part)?.delete(part.uid);
    else this.podsOf(part)?.get(part.uid)?.runs.delete(part.run);
  }

  private podsOf({ controller }: PodPart | RunPart): Map<string, PodFile> | undefined {
    return this.files.get(controller)?.pods;
  }
}

export function partsOf({ part, pods }: ControllerFile): (ControllerPart | PodPart | RunPart)[] {
  return [part, ...[...pods.values()].flatMap((pod) => [pod.part, ...pod.runs.values()])];
}

export function hasCrashed({ end }: RunPart): boolean {
  return end !== null && end.exitCode !== 0;
}

export function lastAtOf(file: ControllerFile): number {
  return partsOf(file).reduce((last, { lastAt }) => Math.max(last, lastAt), -Infinity);
}
