import type { V1Container, V1PodSpec, V1Probe, V1Volume } from '@kubernetes/client-node';
import type { Identity, Manifest } from './scenario';

export interface Workload extends Identity {
  labels: Record<string, string>;
  containers: V1Container[];
  replicas?: number;
  serviceAccountName?: string;
  volumes?: V1Volume[];
  annotations?: Record<string, string>;
  podAnnotations?: Record<string, string>;
  /** Further fields of the pod, such as where it may run. */
  podSpec?: Partial<V1PodSpec>;
}

export function deployment(workload: Workload): Manifest {
  return manifestOf('Deployment', workload, { replicas: workload.replicas ?? 1 });
}

export function daemonSet(workload: Omit<Workload, 'replicas'>): Manifest {
  return manifestOf('DaemonSet', workload, {});
}

function manifestOf(kind: string, workload: Workload, spec: object): Manifest {
  const { namespace, name, labels, annotations, containers, volumes, serviceAccountName } = workload;
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: { namespace, name, labels, annotations },
    spec: {
      ...spec,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: workload.podAnnotations },
        spec: {
          serviceAccountName,
          containers,
          volumes,
          terminationGracePeriodSeconds: 10,
          ...workload.podSpec,
        },
      },
    },
  };
}

export function configMap({ namespace, name }: Identity, data: Record<string, string>): Manifest {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace, name }, data };
}

export function httpProbe(path: string, port: number | string, timing: V1Probe = {}): V1Probe {
  return { httpGet: { path, port }, ...timing };
}

export function httpsProbe(path: string, port: number | string, timing: V1Probe = {}): V1Probe {
  return { httpGet: { path, port, scheme: 'HTTPS' }, ...timing };
}
