import type { GateInput } from '../../../lib/gate/input';
import type { WorkloadFact } from '../../../lib/observations/facts';
import { controllerKey, type ControllerKey } from '../../../lib/observations/key';
import { createClient } from '../../cluster/client';
import type { Moment } from '../../feed/feed';
import { LiveFeed } from '../../feed/live-feed';
import { watchCluster } from '../../feed/watch-cluster';
import { reasonOf } from '../../system/errors';
import type { ClusterSource } from '../source';
import type { Target } from '../status/target';
import type { RawWorkload } from '../../../lib/kube/kinds/kind';
import { workloadKind } from '../../../lib/kube/kinds/registry';

const confirmTimeoutMs = 3000;

/** Watches the workloads of one name until the signal aborts, and says how far its picture can be trusted. */
export class WorkloadWatch {
  private readonly feed = new LiveFeed();
  private readonly workloads = new Map<ControllerKey, WorkloadFact>();
  private readonly client: ReturnType<typeof createClient>;
  private failure: Error | null = null;

  constructor(
    { scope }: ClusterSource,
    target: Target,
    private readonly signal: AbortSignal,
  ) {
    this.client = createClient(scope.connection);
    watchCluster(this.feed, {
      ...scope,
      only: target,
      signal,
      onObservation: (observation) => {
        if (observation.type !== 'workload') return;
        const key = controllerKey(observation.workload);
        if (!this.workloads.has(key)) this.feed.holdOpen(key);
        this.workloads.set(key, observation.workload);
      },
    }).catch((error: unknown) => (this.failure = new Error(reasonOf(error))));
  }

  current(): Moment {
    if (this.failure) throw this.failure;
    return this.feed.current();
  }

  input(key: ControllerKey): GateInput {
    const { model, now, source } = this.current();
    const [workload, kept] = [this.workloads.get(key), model.detail(key, null, now)];
    const detail = (kept?.deletedAt ?? kept?.unwatchedSince) === undefined ? kept : null;
    const blindTo = (resource: string): string | undefined =>
      source.blindSpots.find(
        (spot) =>
          spot.resource === resource && (spot.namespace ?? workload?.namespace) === workload?.namespace,
      )?.problem;
    // Pods that were never listed are hidden. Pods that were listed once are out of date.
    const podsHidden = blindTo('pods') !== undefined && detail?.pods.length === 0;
    const staleLeases = source.blindSpots.find(
      (spot) =>
        spot.resource === 'leases' &&
        spot.staleSince !== undefined &&
        spot.remedy === null &&
        detail?.leases.some(({ namespace }) => namespace === spot.namespace),
    );
    const stalePods = podsHidden ? undefined : blindTo('pods');
    return {
      now,
      subject: workload && detail ? { workload, detail } : null,
      stale: source.error ?? blindTo(pluralOf(workload)) ?? stalePods ?? staleLeases?.problem ?? null,
      podsHidden,
    };
  }

  /**
   * Asks the API server directly, and says why the picture is out of date, if it is. A dead watch is only
   * silent, and the heartbeat can take longer than a whole hold to notice.
   */
  async doubt(workload: WorkloadFact): Promise<string | null> {
    const { namespace, name, rollout, ready } = workload;
    const kind = workloadKind(workload.kind);
    const list = {
      path: `${kind?.api}/namespaces/${namespace}/${pluralOf(workload)}`,
      query: { fieldSelector: `metadata.name=${name}` },
    };
    try {
      const request = { ...(rollout ? list : { path: '/version' }), timeoutMs: confirmTimeoutMs };
      const { items } = await this.client.json<{ items?: RawWorkload[] }>({
        ...request,
        signal: this.signal,
      });
      if (!rollout) return null;
      const [current = {}] = items ?? [];
      const isSame =
        current.metadata?.generation === rollout.generation && kind?.readStatus(current).ready === ready;
      return isSame ? null : 'the workload has changed since its watch last reported';
    } catch (error) {
      return reasonOf(error);
    }
  }
}

function pluralOf(workload: WorkloadFact | undefined): string {
  return workloadKind(workload?.kind ?? '')?.resource ?? 'pods';
}
