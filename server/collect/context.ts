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
import type { Monitors } from '../examine/probes/monitors';
import type { WatchedRun } from '../examine/run';
import type { Loss } from '../examine/probes/outcome';

/** What the collectors of one cluster share. */
export interface Context {
  client: ClusterClient;
  reacher: PodReacher;
  metricsToken: MetricsToken | null;
  monitors: Monitors;
  prometheus: {
    fetchPast(run: WatchedRun): void;
    standIn(run: WatchedRun, loss: Loss | null): boolean;
  } | null;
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
