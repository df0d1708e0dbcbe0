import type { V1PodList } from '@kubernetes/client-node';
import { ApiClient } from '../../cluster/api';
import { startLab, type RunningLab } from '../../cluster/start';
import { until } from '../../cluster/wait';
import type { OperatorOptions } from '../../scenarios';
import { applyInOrder, type Identity } from '../../scenarios/builders/scenario';
import { progress } from '../progress';
import { crashingControllers, soundControllers, soundManifests, type Crashing } from './controllers';
import { Crowd } from './crowd';

export interface BenchClusterOptions {
  /** Real controller-runtime processes, the crashing ones included. */
  controllers: number;
  crashing?: number;
  /** For the crashing ones, such as a shorter `maxBackoff`. */
  crashingOptions?: OperatorOptions;
  /** How many of the sound ones have a 10 MiB log. */
  longLogs?: number;
}

export interface BenchCluster extends RunningLab {
  api: ApiClient;
  sound: Identity[];
  crashing: Crashing[];
  /** How many ordinary pods there are. */
  readonly pods: number;
  /**
   * Adds ordinary pods up to this number, with all that comes with them. It first stops the controller manager
   * and the scheduler for good, so create whatever needs them before.
   */
  growTo(pods: number): Promise<void>;
}

const SETTLE_TIMEOUT_MS = 600_000;

/** Starts a lab, and returns once the sound controllers are Ready and the others have crashed. */
export async function startBenchCluster(options: BenchClusterOptions): Promise<BenchCluster> {
  progress(`Starting a cluster with ${options.controllers} controllers`);
  const lab = await startLab();
  const api = new ApiClient();
  const crashing = crashingControllers(options.crashing ?? 0, options.crashingOptions);
  const sound = soundControllers(options.controllers - crashing.length, options.longLogs ?? 0);
  for (const scenario of crashing) await scenario.install(lab);
  await applyInOrder(lab, soundManifests(sound));
  await until(
    'the controllers to start or crash',
    () => haveSettled(api, sound, crashing),
    SETTLE_TIMEOUT_MS,
  );

  const crowd = new Crowd(api);
  return {
    ...lab,
    api,
    sound,
    crashing,
    get pods(): number {
      return crowd.pods;
    },
    async growTo(pods): Promise<void> {
      progress(`Growing to ${pods} ordinary pods`);
      lab.stopReconciling();
      await crowd.growTo(pods);
    },
  };
}

async function haveSettled(api: ApiClient, sound: Identity[], crashing: Identity[]): Promise<boolean> {
  const { items } = await api.get<V1PodList>('/api/v1/pods');
  const statuses = new Map(items.map((pod) => [pod.metadata?.namespace, pod.status?.containerStatuses?.[0]]));
  return (
    sound.every(({ namespace }) => statuses.get(namespace)?.ready) &&
    crashing.every(({ namespace }) => statuses.get(namespace)?.lastState?.terminated)
  );
}
