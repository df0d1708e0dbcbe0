import { allow, grant, leaderElectionGrant, READ, serviceAccount } from '../builders/access';
import { scenarioOf, type Identity, type Manifest, type Scenario } from '../builders/scenario';
import { configMap, httpProbe } from '../builders/workload';
import { withBadNotice, noticeOperator, notices, untilPublished, type OperatorStates } from './notices';
import { untilLogged } from './state';

const groupOf = ({ namespace }: Identity): string => `${namespace}.lab.example`;

function access(identity: Identity, writes: string[]): Manifest[] {
  const rules = [
    allow(groupOf(identity), ['notices'], READ),
    allow('', ['configmaps'], [...READ, ...writes]),
  ];
  return grant(identity, 'work', rules, identity.namespace);
}

function operator(namespace: string, objects: 'good' | 'one bad' | 'no CRD'): Scenario {
  const identity = { namespace, name: 'notices' };
  return scenarioOf(identity, [
    serviceAccount(identity),
    ...access(identity, ['create', 'patch']),
    ...leaderElectionGrant(identity),
    configMap({ namespace, name: 'config-logging' }, {}),
    configMap({ namespace, name: 'config-observability' }, { 'metrics-protocol': 'prometheus' }),
    ...(objects === 'no CRD' ? [] : notices(groupOf(identity), namespace, objects === 'one bad')),
    noticeOperator(identity, {
      image: 'registry.example/knative-operator:v1',
      env: [
        { name: 'API_GROUP', value: groupOf(identity) },
        { name: 'SYSTEM_NAMESPACE', value: namespace },
        // The library refuses clusters older than it supports, and conda-forge's may be.
        { name: 'KUBERNETES_MIN_VERSION', value: '1.30.0' },
        { name: 'POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
      ],
      ports: [
        { name: 'metrics', containerPort: 9090 },
        { name: 'probes', containerPort: 8080 },
      ],
      readinessProbe: httpProbe('/readiness', 'probes', { periodSeconds: 2, timeoutSeconds: 10 }),
    }),
  ]);
}

/** Our operator on Knative's library, with Prometheus metrics on. */
export function knativeStates(readyNamespace: string = 'knative-ready'): OperatorStates {
  const sound = operator('knative-sound', 'good');
  const atStart = operator('knative-start', 'no CRD');
  const whileReady = operator(readyNamespace, 'good');
  const badObject = operator('knative-object', 'one bad');
  return {
    sound: { ...sound, truth: 'nothing is wrong', bringAbout: (lab) => untilPublished(lab, sound) },
    brokenAtStart: {
      ...atStart,
      truth: 'its CRD is not installed, so its informer never syncs',
      bringAbout: (lab) => untilLogged(lab, atStart, /could not find the requested resource/),
    },
    brokenWhileReady: {
      ...whileReady,
      truth: 'create and patch on configmaps are taken away while it runs, so every reconcile fails',
      async bringAbout(lab): Promise<void> {
        await untilPublished(lab, whileReady);
        await lab.apply(access(whileReady, []));
        await untilLogged(lab, whileReady, /is forbidden/);
      },
    },
    oneBadObject: withBadNotice(badObject),
  };
}
