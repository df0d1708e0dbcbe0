import { allow, grant, READ, serviceAccount } from '../builders/access';
import { scenarioOf, type Identity, type Manifest, type Scenario } from '../builders/scenario';
import { httpProbe } from '../builders/workload';
import {
  withBadNotice,
  NOTICE_NAMES,
  noticeOperator,
  notices,
  untilPublished,
  type OperatorStates,
} from './notices';
import { untilLogged } from './state';

/** Compiled into the operator, so its copies share one CRD, and each watches its own namespace. */
const GROUP = 'java.lab.example';

function access(identity: Identity, { reads = READ, writes = ['create', 'patch'] } = {}): Manifest[] {
  const rules = [
    allow(GROUP, ['notices'], reads),
    allow('', ['configmaps'], ['get', ...writes]),
    allow('coordination.k8s.io', ['leases'], ['get', 'create', 'update', 'patch']),
  ];
  return grant(identity, 'work', rules, identity.namespace);
}

function operator(namespace: string, { reads = READ, withBadOne = false } = {}): Scenario {
  const identity = { namespace, name: 'notices' };
  return scenarioOf(identity, [
    serviceAccount(identity),
    ...access(identity, { reads }),
    ...notices(GROUP, namespace, withBadOne),
    noticeOperator(identity, {
      image: 'registry.example/java-operator:v1',
      env: [{ name: 'POD_NAMESPACE', value: namespace }],
      ports: [{ name: 'metrics', containerPort: 8080 }],
      readinessProbe: httpProbe('/healthz', 8080, { periodSeconds: 2, timeoutSeconds: 10 }),
    }),
  ]);
}

/** Our operator on the Java Operator SDK, with Micrometer's metrics. */
export function javaStates(): OperatorStates {
  const sound = operator('java-sound');
  const atStart = operator('java-start', { reads: ['get'] });
  const whileReady = operator('java-ready');
  const badObject = operator('java-object', { withBadOne: true });
  return {
    sound: { ...sound, truth: 'nothing is wrong', bringAbout: (lab) => untilPublished(lab, sound) },
    brokenAtStart: {
      ...atStart,
      truth: 'it may not list or watch notices',
      bringAbout: (lab) => untilLogged(lab, atStart, /is forbidden/),
    },
    brokenWhileReady: {
      ...whileReady,
      truth: 'create and patch on configmaps are taken away while it runs, so every reconcile fails',
      async bringAbout(lab): Promise<void> {
        await untilPublished(lab, whileReady);
        await lab.apply(access(whileReady, { writes: [] }));
        // The SDK gives up after five retries, and from then on its log is silent.
        for (const name of NOTICE_NAMES) {
          await untilLogged(lab, whileReady, new RegExp(`Exhausted retries .*'${name}'`));
        }
      },
    },
    oneBadObject: withBadNotice(badObject),
  };
}
