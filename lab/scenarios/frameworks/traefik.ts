import { allow, grant, READ, serviceAccount } from '../builders/access';
import { scenarioOf, type Manifest, type Scenario } from '../builders/scenario';
import { deployment, httpProbe } from '../builders/workload';
import { untilLogged, untilReady, type States } from './state';

const ADDRESS = '192.0.2.10';

function site(namespace: string): Manifest[] {
  const metadata = { namespace, name: 'site' };
  const backend = { service: { name: 'site', port: { number: 80 } } };
  const rules = [{ host: 'site.example', http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }];
  return [
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { ports: [{ name: 'http', port: 80 }] } },
    {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { ...metadata, labels: { 'kubernetes.io/service-name': 'site' } },
      addressType: 'IPv4',
      ports: [{ name: 'http', port: 8080 }],
      endpoints: [{ addresses: ['10.244.255.1'], conditions: { ready: true, serving: true } }],
    },
    { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata, spec: { rules } },
  ];
}

function traefik(namespace: string, { flags = [] as string[], readsSecrets = true } = {}): Scenario {
  const identity = { namespace, name: 'edge' };
  return scenarioOf(identity, [
    serviceAccount(identity),
    ...grant(identity, 'routes', [
      allow('', ['services', 'nodes', ...(readsSecrets ? ['secrets'] : [])], READ),
      allow('discovery.k8s.io', ['endpointslices'], READ),
      allow('networking.k8s.io', ['ingresses', 'ingressclasses'], READ),
      allow('networking.k8s.io', ['ingresses/status'], ['update']),
    ]),
    ...site(namespace),
    deployment({
      ...identity,
      serviceAccountName: identity.name,
      labels: { app: identity.name },
      containers: [
        {
          name: 'main',
          image: 'registry.example/traefik:v3',
          args: [
            '--global.checknewversion=false',
            '--global.sendanonymoususage=false',
            '--entrypoints.web.address=:8000',
            '--entrypoints.traefik.address=:8080',
            '--entrypoints.metrics.address=:9100',
            '--ping=true',
            '--metrics.prometheus.entrypoint=metrics',
            '--log.level=INFO',
            `--providers.kubernetesingress.namespaces=${namespace}`,
            `--providers.kubernetesingress.ingressendpoint.ip=${ADDRESS}`,
            ...flags,
          ],
          ports: [
            { name: 'web', containerPort: 8000 },
            { name: 'traefik', containerPort: 8080 },
            { name: 'metrics', containerPort: 9100 },
          ],
          readinessProbe: httpProbe('/ping', 8080, { periodSeconds: 2, timeoutSeconds: 10 }),
        },
      ],
    }),
  ]);
}

/** The real traefik with its Ingress provider, and one Ingress to serve. */
export function traefikStates(): States {
  const sound = traefik('traefik-sound');
  const atStart = traefik('traefik-start', {
    flags: ['--providers.kubernetesingress.ingressclassname=edge'],
  });
  const whileReady = traefik('traefik-ready', { readsSecrets: false });
  return {
    sound: {
      ...sound,
      truth: 'nothing is wrong',
      async bringAbout(lab): Promise<void> {
        await untilReady(lab, sound);
        await untilLogged(lab, sound, /Updated ingress status/);
      },
    },
    brokenAtStart: {
      ...atStart,
      truth: 'the flag --providers.kubernetesingress.ingressclassname does not exist',
      bringAbout: (lab) => untilLogged(lab, atStart, /ingressclassname/),
    },
    brokenWhileReady: {
      ...whileReady,
      truth: 'it may not list or watch secrets, so it never loads a route, though /ping answers',
      async bringAbout(lab): Promise<void> {
        await untilReady(lab, whileReady);
        await untilLogged(lab, whileReady, /is forbidden/);
      },
    },
  };
}
