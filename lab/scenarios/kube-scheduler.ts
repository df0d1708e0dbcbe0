import { stringify } from 'yaml';
import { binding, delegatedAuthGrant, leaderElectionGrant, serviceAccount } from './builders/access';
import { scenarioOf, type Identity, type Scenario } from './builders/scenario';
import { configMap, deployment, httpsProbe } from './builders/workload';

const PORT = 10259;
const CONFIG_DIRECTORY = '/etc/kubernetes/scheduler';
const ROLES = ['system:kube-scheduler', 'system:volume-scheduler'];

export interface SchedulerOptions extends Partial<Identity> {
  /** What a pod asks for, to be placed by it. None asks for the default. */
  schedulerName?: string;
  /** The cluster roles that it is bound to. */
  roles?: string[];
}

/** The real kube-scheduler, with kubeadm's labels and probes. */
export function kubeScheduler(options: SchedulerOptions = {}): Scenario {
  const { namespace = 'kube-system', name = 'kube-scheduler' } = options;
  const { schedulerName = `${name}-in-cluster`, roles = ROLES } = options;
  const identity = { namespace, name };
  const config = stringify({
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    profiles: [{ schedulerName }],
    leaderElection: { leaderElect: true, resourceNamespace: namespace, resourceName: `${name}-in-cluster` },
  });
  const timing = { initialDelaySeconds: 10, periodSeconds: 10, timeoutSeconds: 15 };
  return scenarioOf(identity, [
    serviceAccount(identity),
    ...roles.map((role) => binding(identity, role)),
    ...delegatedAuthGrant(identity),
    ...leaderElectionGrant(identity),
    configMap(identity, { 'config.yaml': config }),
    deployment({
      ...identity,
      serviceAccountName: name,
      labels: { component: name, tier: 'control-plane' },
      volumes: [{ name: 'config', configMap: { name } }],
      containers: [
        {
          name: 'kube-scheduler',
          image: 'registry.example/kubernetes/kube-scheduler:stable',
          command: ['kube-scheduler', `--config=${CONFIG_DIRECTORY}/config.yaml`],
          volumeMounts: [{ name: 'config', mountPath: CONFIG_DIRECTORY, readOnly: true }],
          ports: [{ name: 'probe-port', containerPort: PORT }],
          startupProbe: httpsProbe('/livez', 'probe-port', { ...timing, failureThreshold: 24 }),
          livenessProbe: httpsProbe('/livez', 'probe-port', { ...timing, failureThreshold: 8 }),
          readinessProbe: httpsProbe('/readyz', 'probe-port', { periodSeconds: 1, timeoutSeconds: 15 }),
          resources: { requests: { cpu: '100m' } },
        },
      ],
    }),
  ]);
}
