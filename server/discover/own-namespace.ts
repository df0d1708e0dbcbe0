import type { BlindSpot } from '../../lib/observations/observation';
import type { ClusterClient } from '../cluster/contracts';
import { ApiError } from '../cluster/errors';
import { resourcePath } from '../watch/watch';
import { workloadResources } from '../../lib/kube/kinds/registry';

/** True when no kind of workload may be listed across the cluster, and some may be in the namespace. */
export async function isLimitedTo(client: ClusterClient, own: string, signal: AbortSignal): Promise<boolean> {
  const isRefusedAll = async (namespace: string | null): Promise<boolean> => {
    for (const resource of workloadResources) {
      const refused = await client
        .json({ path: resourcePath({ resource, namespace }), query: { limit: '1' }, signal })
        .then(
          () => false,
          (error: unknown) => error instanceof ApiError && error.kind === 'forbidden',
        );
      if (!refused) return false;
    }
    return true;
  };
  return (await isRefusedAll(null)) && !(await isRefusedAll(own));
}

export function limitedSpot(own: string): BlindSpot {
  return {
    id: 'workloads@*',
    resource: 'workloads',
    namespace: null,
    problem: `whyz may not list workloads across the cluster, so it watches only ${own}, the namespace of its context`,
    hides: 'Controllers in other namespaces are not shown.',
    remedy: { text: 'Pass -n NAMESPACE for each namespace that you may read.' },
  };
}
