import type { V1ObjectMeta, V1Service } from '@kubernetes/client-node';
import type { Endpoint } from '../observations/facts';
import type { WatchedPod } from './pod';
import type { Raw } from './raw';
import { selects, type Selector } from './selector';

interface MonitorEndpoint {
  port?: string;
  portNumber?: number;
  targetPort?: string | number;
  path?: string;
  scheme?: string;
}

/** A ServiceMonitor has `endpoints`, and a PodMonitor `podMetricsEndpoints`. */
export interface Monitor {
  metadata?: Raw<V1ObjectMeta>;
  spec?: {
    selector?: Selector;
    namespaceSelector?: { any?: boolean; matchNames?: string[] };
    endpoints?: MonitorEndpoint[];
    podMetricsEndpoints?: MonitorEndpoint[];
  };
}

export function covers({ metadata, spec }: Monitor, namespace: string): boolean {
  const { any, matchNames = [] } = spec?.namespaceSelector ?? {};
  return any === true || (matchNames.length > 0 ? matchNames : [metadata?.namespace]).includes(namespace);
}

function leadsTo({ spec }: Raw<V1Service>, labels: Record<string, string>): boolean {
  return Object.keys(spec?.selector ?? {}).length > 0 && selects({ matchLabels: spec?.selector }, labels);
}

/** Where the Prometheus Operator would scrape a pod. `services` are those of its namespace. */
export function monitoredEndpoints(
  { fact, labels }: WatchedPod,
  monitors: Monitor[],
  services: Raw<V1Service>[],
): Endpoint[] {
  const ports = fact.containers.flatMap((container) => container.ports);
  return monitors
    .filter((monitor) => covers(monitor, fact.namespace))
    .flatMap(({ metadata, spec: { selector = {}, endpoints = [], podMetricsEndpoints = [] } = {} }) => {
      const endpointAt = (
        target: string | number | undefined,
        { scheme, path = '' }: MonitorEndpoint,
      ): Endpoint[] => {
        const isLocal = metadata?.namespace === fact.namespace;
        const declared = ports.find(({ name, port }) => name === target || port === target)?.port;
        const port = isLocal && typeof target === 'number' ? target : declared;
        // Another namespace must not choose what whyz asks of this pod.
        const isTrusted = isLocal && /^\/[\w./-]*$/.test(path);
        return port
          ? [
              {
                scheme: scheme?.toLowerCase() === 'https' ? 'https' : 'http',
                port,
                path: isTrusted ? path : '/metrics',
              },
            ]
          : [];
      };
      const servicePorts = services
        .filter((service) => leadsTo(service, labels) && selects(selector, service.metadata?.labels ?? {}))
        .map((service) => service.spec?.ports ?? []);
      return [
        ...(selects(selector, labels) ? podMetricsEndpoints : []).flatMap((each) =>
          endpointAt(each.port ?? each.portNumber ?? each.targetPort, each),
        ),
        ...servicePorts.flatMap((offered) =>
          endpoints.flatMap((each) => {
            const named = offered.find(({ name }) => name !== undefined && name === each.port);
            return endpointAt(named ? (named.targetPort ?? named.port) : each.targetPort, each);
          }),
        ),
      ];
    });
}
