import { binding, delegatedAuthGrant, leaderElectionGrant, serviceAccount } from './builders/access';
import { scenarioOf, type Identity, type Scenario } from './builders/scenario';
import { deployment, httpsProbe } from './builders/workload';

const PORT = 10257;

// These only delete what has expired, so a second copy cannot fight the cluster's own.
const CONTROLLERS = ['ttl-after-finished-controller', 'certificatesigningrequest-cleaner-controller'];

export interface ControllerManagerOptions extends Partial<Identity> {
  /** Added after its own. A further `--controllers` adds to the list. */
  flags?: string[];
}

/** The real kube-controller-manager, with kubeadm's labels and probes, in-cluster credentials and its own lease. */
export function kubeControllerManager(options: ControllerManagerOptions = {}): Scenario {
  const { namespace = 'kube-system', name = 'kube-controller-manager', flags = [] } = options;
  const identity = { namespace, name };
  const timing = { initialDelaySeconds: 10, periodSeconds: 10, timeoutSeconds: 15 };
  return scenarioOf(identity, [
    serviceAccount(identity),
    binding(identity, 'system:kube-controller-manager'),
    ...delegatedAuthGrant(identity),
    ...leaderElectionGrant(identity),
    deployment({
      ...identity,
      serviceAccountName: name,
      labels: { component: name, tier: 'control-plane' },
      containers: [
        {
          name: 'kube-controller-manager',
          image: 'registry.example/kubernetes/kube-controller-manager:stable',
          command: [
            'kube-controller-manager',
            `--controllers=${CONTROLLERS.join()}`,
            '--use-service-account-credentials=true',
            '--leader-elect=true',
            `--leader-elect-resource-namespace=${namespace}`,
            `--leader-elect-resource-name=${name}-in-cluster`,
            ...flags,
          ],
          ports: [{ name: 'probe-port', containerPort: PORT }],
          startupProbe: httpsProbe('/healthz', 'probe-port', { ...timing, failureThreshold: 24 }),
          livenessProbe: httpsProbe('/healthz', 'probe-port', { ...timing, failureThreshold: 8 }),
          resources: { requests: { cpu: '200m' } },
        },
      ],
    }),
  ]);
}
