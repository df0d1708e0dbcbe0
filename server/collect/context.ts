import type { WatchedPod } from '../../lib/kube/pod';
import type { WorkloadSummary } from '../../lib/kube/workload';
import type { ControllerKey } from '../../lib/observations/key';
import type { Attention } from '../../lib/observations/observation';
import type { Question } from '../../lib/observations/questions';
import type { ClusterClient, PodReacher } from '../cluster/contracts';
import type { BlindSpots } from './blind-spots';
import type { Budget } from './budget';
import type { ApiHealth } from './api-health';
import type { MetricsToken } from '../examine/probes/metrics-token';
import type { Emit } from './report';
import type { InitialList } from './initial-list';

/** What the collectors of one cluster share. */
export interface Context {
  client: ClusterClient;
  reacher: PodReacher;
  metricsToken: MetricsToken | null;
  report: Emit;
  attention(controller: ControllerKey, podUid: string): Attention;
  sample(controller: ControllerKey): Set<string> | null;
  questions(controller: ControllerKey): Question[];
  takesStacks: boolean;
  blindSpots: BlindSpots;
  apiHealth: ApiHealth;
  initialList: InitialList;
  /** How much longer lists and single reads will do, without watching or following. Usually 0. */
  snapshotLeftMs(): number;
  probeBudget: Budget;
  logBudget: Budget;
  /** The logs that are being followed now. */
  followed: Set<object>;
}

/** A workload that is being watched, until `signal` fires. */
export interface Controller {
  key: ControllerKey;
  workload: WorkloadSummary;
  pods: Map<string, WatchedPod>;
  signal: AbortSignal;
}
