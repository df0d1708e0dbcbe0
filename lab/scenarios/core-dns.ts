import { allow, grant, serviceAccount } from './builders/access';
import { scenarioOf, type Identity, type Scenario } from './builders/scenario';
import { configMap, deployment, httpProbe } from './builders/workload';

// Nothing is forwarded: the lab has no network beyond itself.
const COREFILE = `.:53 {
    errors
    health
    ready
    kubernetes cluster.local in-addr.arpa ip6.arpa
    prometheus :9153
    cache 30
}
`;

/** The real CoreDNS, with kubeadm's label, ports, probes and grants. */
export function coreDns({ namespace = 'kube-system', name = 'coredns' }: Partial<Identity> = {}): Scenario {
  const identity = { namespace, name };
  return scenarioOf(identity, [
    serviceAccount(identity),
    ...grant(identity, 'discovery', [
      allow('', ['endpoints', 'services', 'pods', 'namespaces'], ['list', 'watch']),
      allow('discovery.k8s.io', ['endpointslices'], ['list', 'watch']),
    ]),
    configMap(identity, { Corefile: COREFILE }),
    deployment({
      ...identity,
      serviceAccountName: name,
      labels: { 'k8s-app': 'kube-dns' },
      volumes: [{ name: 'config-volume', configMap: { name } }],
      containers: [
        {
          name: 'coredns',
          image: 'registry.example/coredns/coredns:stable',
          command: ['/coredns'],
          args: ['-conf', '/etc/coredns/Corefile'],
          volumeMounts: [{ name: 'config-volume', mountPath: '/etc/coredns', readOnly: true }],
          ports: [
            { name: 'dns', containerPort: 53, protocol: 'UDP' },
            { name: 'dns-tcp', containerPort: 53, protocol: 'TCP' },
            { name: 'metrics', containerPort: 9153, protocol: 'TCP' },
          ],
          livenessProbe: httpProbe('/health', 8080, {
            initialDelaySeconds: 60,
            timeoutSeconds: 5,
            failureThreshold: 5,
          }),
          readinessProbe: httpProbe('/ready', 8181),
          resources: { requests: { cpu: '100m', memory: '70Mi' }, limits: { memory: '170Mi' } },
        },
      ],
    }),
  ]);
}
