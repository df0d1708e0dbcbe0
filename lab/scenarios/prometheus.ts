import { allow, grant, READ, serviceAccount } from './builders/access';
import { scenarioOf, type Scenario } from './builders/scenario';
import { configMap, deployment, httpProbe } from './builders/workload';

export interface ScrapedNamespace {
  namespace: string;
  scheme: 'http' | 'https';
  port: number;
}

function jobFor({ namespace, scheme, port }: ScrapedNamespace, index: number): object {
  return {
    job_name: `${namespace}-${index}`,
    scheme,
    authorization: { credentials_file: '/var/run/secrets/kubernetes.io/serviceaccount/token' },
    tls_config: { insecure_skip_verify: true },
    kubernetes_sd_configs: [{ role: 'pod', namespaces: { names: [namespace] } }],
    relabel_configs: [
      {
        source_labels: ['__meta_kubernetes_pod_ip'],
        regex: '(.+)',
        replacement: `$1:${port}`,
        target_label: '__address__',
      },
      { source_labels: ['__meta_kubernetes_namespace'], target_label: 'namespace' },
      { source_labels: ['__meta_kubernetes_pod_name'], target_label: 'pod' },
    ],
  };
}

/** The real Prometheus, behind the Service that its operator makes. With no targets it gets no rights, like a tenant's. */
export function prometheus(namespace: string, targets: ScrapedNamespace[]): Scenario {
  const identity = { namespace, name: 'prometheus' };
  const labels = { 'app.kubernetes.io/name': 'prometheus' };
  const config = { global: { scrape_interval: '3s' }, scrape_configs: targets.map(jobFor) };
  const rights = [allow('', ['pods'], READ), { nonResourceURLs: ['/metrics'], verbs: ['get'] }];
  return scenarioOf(identity, [
    serviceAccount(identity),
    ...(targets.length > 0 ? grant(identity, 'scrape', rights) : []),
    configMap(identity, { 'prometheus.yml': JSON.stringify(config) }),
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace, name: 'prometheus-operated', labels: { 'operated-prometheus': 'true' } },
      spec: { clusterIP: 'None', selector: labels, ports: [{ name: 'web', port: 9090 }] },
    },
    deployment({
      ...identity,
      labels,
      serviceAccountName: identity.name,
      volumes: [
        { name: 'config', configMap: { name: identity.name } },
        { name: 'data', emptyDir: {} },
      ],
      containers: [
        {
          name: 'prometheus',
          image: 'registry.example/prometheus:stable',
          command: [
            'prometheus',
            '--config.file=/etc/prometheus/prometheus.yml',
            '--storage.tsdb.path=/data',
          ],
          volumeMounts: [
            { name: 'config', mountPath: '/etc/prometheus' },
            { name: 'data', mountPath: '/data' },
          ],
          readinessProbe: httpProbe('/-/ready', 9090, { periodSeconds: 1 }),
        },
      ],
    }),
  ]);
}
