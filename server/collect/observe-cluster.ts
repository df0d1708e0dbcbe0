import type { ControllerKey } from '../../lib/observations/key';
import type { Attention, Observation } from '../../lib/observations/observation';
import type { Question } from '../../lib/observations/questions';
import type { ClusterClient, PodReacher } from '../cluster/contracts';
import { BlindSpots } from './blind-spots';
import { Budget } from './budget';
import { watchConnection } from './connection';
import type { Context } from './context';
import type { Emit } from './report';
import { Discovery } from '../discover/discovery';
import { LOGS, PROBES, SNAPSHOT_MS } from './limits';
import { ApiHealth } from './api-health';
import { mergingLists } from '../watch/merged-lists';
import { isLimitedTo, limitedSpot } from '../discover/own-namespace';
import type { MetricsToken } from '../examine/probes/metrics-token';
import { WatchedControllers } from '../discover/watched-controllers';
import { childScope } from './scope';
import { SleepDetector } from './sleep';
import { InitialList } from './initial-list';
import { MissedUpdates } from '../watch/missed-updates';
import type { Selection } from '../watch/workloads';
import { Monitors } from '../examine/probes/monitors';
import type { NamedPrometheus } from '../prometheus/named';
import { PrometheusReader } from '../prometheus/reader';

export interface ObserveOptions extends Selection {
  client: ClusterClient;
  reacher: PodReacher;
  metricsToken: MetricsToken | null;
  prometheus?: NamedPrometheus | 'find';
  /** Watched in place of the whole cluster, when that is refused. */
  ownNamespace?: string;
  onNarrowed?(message: string): void;
  emit(observation: Observation): void;
  /** Told, during the initial list, of each namespace whose controllers have been examined. */
  onExamined?: (namespace: string) => void;
  /** Is given a way to ask whether the cluster has a workload. */
  onDiscovering?(exists: (key: ControllerKey) => boolean): void;
  /** Asked about once a second for each pod. */
  attention(controller: ControllerKey, podUid: string): Attention;
  /** The uids of the pods to examine, most telling first, of a controller with very many. Null for all. */
  sample?(controller: ControllerKey): Set<string> | null;
  /** Asked about once a second for each controller. An answer is kept current while its question is asked. */
  questions?(controller: ControllerKey): Question[];
  /** False forbids goroutine dumps. */
  stacks?: boolean;
  /** The caller stops at the end of the initial list. */
  oneOff?: boolean;
  /** For a caller that checks it before reading what was observed. */
  sleep?: SleepDetector;
  signal: AbortSignal;
}

/** Turns a live cluster into observations. Resolves when the signal fires, with everything stopped. */
export async function observeCluster(options: ObserveOptions): Promise<void> {
  const { client } = options;
  const { signal } = childScope(options.signal);
  const sleep = options.sleep ?? new SleepDetector();
  const apiHealth = new ApiHealth(() => client.dropIdleConnections?.());
  const missedUpdates = new MissedUpdates(apiHealth, signal);
  const report: Emit = (fact) => {
    sleep.check();
    // A probe that fails during an outage says nothing about the pod.
    if (signal.aborted || (!apiHealth.isUp && fact.type === 'signal-lost' && fact.signal === 'readyz'))
      return;
    const observation = { at: Date.now(), ...fact };
    missedUpdates.note(observation);
    options.emit(observation);
  };
  const snapshotEndsAt = options.oneOff ? Date.now() + SNAPSHOT_MS : 0;
  const snapshotLeftMs = (): number => Math.max(snapshotEndsAt - Date.now(), 0);

  function discover(namespaces: string[]): void {
    const context: Context = {
      // Whoever names namespaces may have no right to look beyond them.
      client: namespaces.length === 0 ? mergingLists(client, signal) : client,
      reacher: options.reacher,
      metricsToken: options.metricsToken,
      monitors: new Monitors(client, signal),
      prometheus: null,
      report,
      attention: (controller, podUid) =>
        snapshotLeftMs() > 0 ? 'steady' : options.attention(controller, podUid),
      snapshotLeftMs,
      sample: (controller) => options.sample?.(controller) ?? null,
      questions: (controller) => options.questions?.(controller) ?? [],
      takesStacks: options.stacks ?? true,
      blindSpots: new BlindSpots(report, namespaces, client),
      apiHealth,
      initialList: new InitialList(
        () => report({ type: 'surveyed', workloadsSeen: discovery.workloadsSeen }),
        signal,
      ),
      probeBudget: new Budget(PROBES.budget),
      logBudget: new Budget(LOGS.budget),
      followed: new Set(),
    };
    if (options.onExamined) context.initialList.onExamined(options.onExamined, signal);
    if (options.prometheus) context.prometheus = new PrometheusReader(context, options.prometheus, signal);
    const watchedControllers = new WatchedControllers(context, options.all && !options.only, signal);
    const discovery: Discovery = new Discovery(
      context,
      { ...options, namespaces },
      watchedControllers,
      signal,
    );
    options.onDiscovering?.((key) => discovery.has(key));
    discovery.start();
  }

  async function start(): Promise<void> {
    const { namespaces, ownNamespace: own } = options;
    const narrowed = own !== undefined && namespaces.length === 0 && (await isLimitedTo(client, own, signal));
    if (signal.aborted) return;
    if (!narrowed) return discover(namespaces);
    const spot = limitedSpot(own);
    report({ type: 'blind-spot', spot });
    options.onNarrowed?.(`${spot.problem}.`);
    discover([own]);
  }

  await watchConnection({ client, report, apiHealth }, sleep, signal, () => void start());
}
