import type { V1Service } from '@kubernetes/client-node';
import { covers, monitoredEndpoints, type Monitor } from '../../../lib/kube/monitors';
import type { WatchedPod } from '../../../lib/kube/pod';
import type { Raw } from '../../../lib/kube/raw';
import type { Endpoint } from '../../../lib/observations/facts';
import type { ClusterClient } from '../../cluster/contracts';
import { listAll } from '../../cluster/list';
import { MONITORS_REFRESH_MS } from '../../collect/limits';
import { expiringCache, shared } from '../../system/cache';
import { isForbidden } from '../../cluster/errors';

const API = '/apis/monitoring.coreos.com/v1';

/** Lists ServiceMonitors and PodMonitors on demand. Many clusters have none, so a failure is no news. */
export class Monitors {
  private readonly lists = expiringCache<Promise<object[] | null>>(MONITORS_REFRESH_MS, 1000);

  constructor(
    private readonly client: ClusterClient,
    private readonly signal: AbortSignal,
  ) {}

  async endpointsOf(pod: WatchedPod): Promise<Endpoint[]> {
    const { namespace } = pod.fact;
    const local = `namespaces/${encodeURIComponent(namespace)}`;
    const lists = ['servicemonitors', 'podmonitors'].map(
      async (resource) =>
        (await this.list<Monitor>(`${API}/${resource}`)) ??
        (await this.list<Monitor>(`${API}/${local}/${resource}`)) ??
        [],
    );
    const monitors = (await Promise.all(lists)).flat().filter((monitor) => covers(monitor, namespace));
    const needsServices = monitors.some(({ spec }) => spec?.endpoints);
    const services = needsServices ? await this.list<Raw<V1Service>>(`/api/v1/${local}/services`) : null;
    return monitoredEndpoints(pod, monitors, services ?? []);
  }

  /** Null when it is forbidden. */
  private list<Item>(path: string): Promise<Item[] | null> {
    return shared(this.lists, path, async () => {
      const items: object[] = [];
      return listAll<object>(this.client, { path, signal: this.signal }, (page) => items.push(...page)).then(
        () => items,
        (error: unknown) => (isForbidden(error) ? null : []),
      );
    }) as Promise<Item[] | null>;
  }
}
