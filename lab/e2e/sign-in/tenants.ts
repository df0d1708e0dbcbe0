import { allow, grant, serviceAccount } from '../../scenarios/builders/access';
import { scenarioOf, type Manifest, type Scenario } from '../../scenarios/builders/scenario';
import { configMap, deployment, type Workload } from '../../scenarios/builders/workload';

const listPods = allow('', ['pods'], ['list']);
const readLogs = allow('', ['pods/log'], ['get']);

/** A controller that panics with `words`. They come from a ConfigMap, so whyz can know them only from the log. */
export function tenant(
  namespace: string,
  name: string,
  words: string,
  more: Partial<Workload> = {},
): Scenario {
  const identity = { namespace, name };
  const container = {
    name: 'manager',
    image: `registry.example/${name}:v1`,
    command: ['sh', '-c', 'echo "panic: $WORDS"; echo; echo "goroutine 1 [running]:"; exit 2'],
    envFrom: [{ configMapRef: { name } }],
  };
  return scenarioOf(identity, [
    configMap(identity, { WORDS: words }),
    deployment({
      ...identity,
      labels: { app: name },
      containers: [container],
      ...more,
      annotations: { 'whyz/watch': 'true', ...more.annotations },
    }),
  ]);
}

/** A service account in `home` that may list pods in `namespace`, and with `logs` read them too. */
export function viewer(home: string, name: string, namespace: string, access: 'pods' | 'logs'): Manifest[] {
  const account = { namespace: home, name };
  return [
    serviceAccount(account),
    ...grant(account, 'pods', [listPods], namespace),
    ...(access === 'logs' ? grant(account, 'logs', [readLogs], namespace) : []),
  ];
}

/** Lets a user or group from outside the cluster list pods and read logs. */
export function outsider(kind: 'User' | 'Group', name: string, namespace: string): Manifest[] {
  const subjects = [{ apiGroup: 'rbac.authorization.k8s.io', kind, name }];
  return grant({ namespace, name: kind.toLowerCase() }, 'logs', [listPods, readLogs], namespace).map(
    (object) => (object.kind === 'RoleBinding' ? { ...object, subjects } : object),
  );
}
