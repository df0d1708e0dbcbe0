import type { V1Pod, V1Service } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import { serviceAccountUser } from '../../lib/kube/rbac';
import { selectorQuery } from '../../lib/kube/selector';
import { Permissions } from '../answers/permission';
import type { Context } from '../collect/context';
import { PROMETHEUS } from '../collect/limits';
import { childScope } from '../collect/scope';
import type { PrometheusApi } from './api';
import { isForbidden } from '../cluster/errors';

/** The Prometheus Operator's Service, and those of the common charts. */
const USUAL_LABELS = ['operated-prometheus=true', 'app.kubernetes.io/name=prometheus', 'app=prometheus'];
const MAX_SERVICES = 20;

async function list<Item>(
  { client }: Context,
  path: string,
  labelSelector: string,
  signal: AbortSignal,
): Promise<Item[]> {
  const query = { labelSelector, resourceVersion: '0' };
  return (await client.json<{ items?: Item[] | null }>({ path, query, signal })).items ?? [];
}

/** Any tenant can name a Service "prometheus", but only an administrator can let its pods into kube-system. */
async function isTheClusters(
  context: Context,
  permissions: Permissions,
  { metadata, spec }: Raw<V1Service>,
  signal: AbortSignal,
): Promise<boolean> {
  const namespace = metadata?.namespace ?? '';
  const selector = selectorQuery({ matchLabels: spec?.selector });
  if (selector === '' || spec?.type === 'ExternalName') return false;
  const pods = await list<Raw<V1Pod>>(
    context,
    `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods`,
    selector,
    signal,
  );
  if (pods.length === 0) return false;
  const judge = permissions.judge('kube-system', signal);
  const verdicts = pods.map((pod) => {
    const user = serviceAccountUser(namespace, pod.spec?.serviceAccountName ?? 'default');
    return judge({ user, verb: 'list', group: '', resource: 'pods', namespace: 'kube-system' });
  });
  return (await Promise.all(verdicts)).every(({ allowed }) => allowed);
}

/** The API server takes the user's credentials off a request before it passes that on. */
function throughProxy({ client }: Context, { metadata = {}, spec }: Raw<V1Service>): PrometheusApi {
  const { namespace = '', name = '' } = metadata;
  const ports = spec?.ports ?? [];
  const port =
    ports.find((each) => each.port === 9090 || /^(?:http-)?web$/.test(each.name ?? '')) ?? ports[0];
  const service = [namespace, `${name}:${port?.name ?? port?.port}`]
    .map(encodeURIComponent)
    .join('/services/');
  const path = `/api/v1/namespaces/${service}/proxy/api/v1/query`;
  return {
    name: `Prometheus at ${namespace}/${name}`,
    query: (query, signal) => client.json({ path, query, signal, timeoutMs: PROMETHEUS.request.timeoutMs }),
  };
}

/** The cluster's own Prometheus, if whyz may find it and reach it through the Service proxy. */
export async function findPrometheus(context: Context, parent: AbortSignal): Promise<PrometheusApi | null> {
  const scope = childScope(parent);
  const { signal } = scope;
  const permissions = new Permissions(context, signal);
  const seen = new Set<string>();
  try {
    for (const labels of USUAL_LABELS) {
      const services = await list<Raw<V1Service>>(context, '/api/v1/services', labels, signal);
      // The oldest first, so that newcomers cannot crowd it out.
      const ageOf = ({ metadata }: Raw<V1Service>): string => String(metadata?.creationTimestamp);
      for (const service of services
        .sort((a, b) => ageOf(a).localeCompare(ageOf(b)))
        .slice(0, MAX_SERVICES)) {
        const api = throughProxy(context, service);
        if (seen.has(api.name)) continue;
        seen.add(api.name);
        if (!(await isTheClusters(context, permissions, service, signal).catch(() => false))) continue;
        const failure = await api.query({ query: 'vector(1)' }, signal).then(
          () => null,
          (error: unknown) => error,
        );
        if (failure === null) return api;
        if (isForbidden(failure)) return null;
      }
    }
    return null;
  } catch {
    return null;
  } finally {
    scope.abort();
  }
}
