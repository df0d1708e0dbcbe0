import type { ControllerKey, EventFact, LeaseFact, NodeFact, PodFact, RunRef, WorkloadFact } from './facts';
import type { Answer } from './questions';
import type { LogLine, MetricsReading, ReadyzReading } from './readings';
import type { RevisionFact, WebhookFact } from './rollout';

/** Something that a person can do. whyz only suggests it. */
export interface NextStep {
  text: string;
  command?: string;
  /** Text to put in a file, such as YAML. */
  snippet?: string;
}

export type SignalName = 'readyz' | 'metrics' | 'log' | 'pprof';

export type Route = 'pod-ip' | 'proxy' | 'port-forward';

/** A part of the cluster that whyz may not or cannot read. */
export interface BlindSpot {
  id: string;
  /** Null when it is cluster-wide. */
  namespace: string | null;
  /** The resource, such as `events` or `pods/log`. */
  resource: string;
  /** For example "whyz may not list events in db". */
  problem: string;
  /** What is missing from the screen because of it. */
  hides: string;
  remedy: NextStep | null;
  /** whyz was limited to some namespaces, and this is refused outside them: a choice, not a fault. */
  outOfScope?: boolean;
  /** It could be read until then, and the screen still shows what was read. */
  staleSince?: number;
}

interface AboutController {
  controller: ControllerKey;
}

interface AboutRun extends AboutController {
  run: RunRef;
}

type Fact =
  | { type: 'connected'; cluster: string }
  /** `since` is the last moment at which the data is known to have been current. */
  | { type: 'disconnected'; cluster: string; reason: string; since?: number }
  /** The first lists are in, and every pod found was examined once. */
  | { type: 'surveyed'; workloadsSeen: number }
  | { type: 'blind-spot'; spot: BlindSpot }
  | { type: 'blind-spot-cleared'; id: string }
  | { type: 'workload'; workload: WorkloadFact }
  | ({ type: 'workload-gone' } & AboutController)
  | ({ type: 'pod'; pod: PodFact } & AboutController)
  | ({ type: 'pod-gone'; podUid: string } & AboutController)
  | ({ type: 'event'; event: EventFact } & AboutController)
  /** Sent for a lease that one of the controller's pods holds, has held, or is named in its log. */
  | ({ type: 'lease'; lease: LeaseFact } & AboutController)
  | { type: 'node'; node: NodeFact }
  | ({
      type: 'log';
      lines: LogLine[];
      /** Lines were skipped just before these, because the log was too long to read whole. */
      afterGap: boolean;
      /** Whyz has now read up to the end of the log as it stands. */
      caughtUp: boolean;
    } & AboutRun)
  | ({ type: 'readyz'; reading: ReadyzReading; route: Route } & AboutRun)
  | ({ type: 'metrics'; reading: MetricsReading; route: Route } & AboutRun)
  /** All that the cluster still keeps, the newest 10 at most. */
  | ({ type: 'revisions'; revisions: RevisionFact[] } & AboutController)
  | ({ type: 'webhooks'; webhooks: WebhookFact[] } & AboutController)
  | (Answer & AboutController)
  | ({ type: 'signal-lost'; signal: SignalName; why: string; remedy: NextStep | null } & AboutRun);

/** Everything that whyz learns. `at` is when it learned it; every text is already redacted. */
export type Observation = Fact & { at: number };

export type ObservationOf<Type extends Observation['type']> = Extract<Observation, { type: Type }>;

/** How closely a pod is worth watching now. */
export type Attention = 'urgent' | 'active' | 'steady';
