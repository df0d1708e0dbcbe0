import { serviceAccount } from './builders/access';
import { scenarioOf, type Identity, type Scenario } from './builders/scenario';
import { deployment, httpProbe } from './builders/workload';

/** Not a controller, though it has the same probe paths and an account of its own. */
export function webApplication({
  namespace = 'shop',
  name = 'storefront',
}: Partial<Identity> = {}): Scenario {
  const identity = { namespace, name };
  return scenarioOf(identity, [
    serviceAccount(identity),
    deployment({
      ...identity,
      serviceAccountName: name,
      labels: { 'app.kubernetes.io/name': name },
      containers: [
        {
          name: 'web',
          image: `registry.example/${namespace}/${name}:v7.3.0`,
          command: ['/webapp'],
          args: ['--listen=:8080'],
          ports: [{ name: 'http', containerPort: 8080 }],
          livenessProbe: httpProbe('/healthz', 'http'),
          readinessProbe: httpProbe('/readyz', 'http', { periodSeconds: 5 }),
        },
      ],
    }),
  ]);
}
