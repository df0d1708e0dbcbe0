import type { Lab } from '../../cluster/lab';
import { until } from '../../cluster/wait';
import { allow, grant, READ, serviceAccount } from '../builders/access';
import { scenarioOf, type Identity, type Manifest, type Scenario } from '../builders/scenario';
import { httpProbe } from '../builders/workload';
import { withBadNotice, NOTICE_NAMES, noticeOperator, notices, type OperatorStates } from './notices';
import { PATIENCE_MS, untilLogged, untilReady } from './state';

interface Faults {
  hasCrd?: boolean;
  withBadOne?: boolean;
  boardRefuses?: boolean;
}

/** The web service that the operator calls. A scripted pod refuses connections. */
function board(namespace: string, refuses: boolean): Manifest {
  const readinessProbe = httpProbe('/readyz', 8080, { periodSeconds: 2, timeoutSeconds: 10 });
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace, name: 'board', annotations: refuses ? { 'lab.whyz/scripted': 'true' } : {} },
    spec: { containers: [{ name: 'main', image: 'registry.example/webapp:v1', readinessProbe }] },
  };
}

/** There is no cluster DNS, so the operator can only be told where its board is once that runs. */
async function boardUrl(lab: Lab, namespace: string): Promise<string> {
  const address = 'jsonpath={.status.containerStatuses[0].ready} {.status.podIP}';
  const probe = async (): Promise<string | undefined> =>
    /^true (\S+)/.exec(await lab.kubectl(['get', '-n', namespace, 'pod/board', '-o', address]))?.[1];
  return `http://${await until(`the board in ${namespace}`, probe, PATIENCE_MS)}:8080/`;
}

function access(identity: Identity, group: string): Manifest[] {
  const work = [allow(group, ['notices'], [...READ, 'patch']), allow('', ['events'], ['create'])];
  return [
    serviceAccount(identity),
    ...grant(identity, 'work', work, identity.namespace),
    ...grant(identity, 'discovery', [
      allow('apiextensions.k8s.io', ['customresourcedefinitions'], ['list', 'watch']),
      allow('', ['namespaces'], ['list', 'watch']),
    ]),
  ];
}

function operator(namespace: string, faults: Faults = {}): Scenario {
  const { hasCrd = true, withBadOne = false, boardRefuses = false } = faults;
  const identity = { namespace, name: 'notices' };
  const group = `${namespace}.lab.example`;
  const around = scenarioOf(identity, [
    ...access(identity, group),
    ...(hasCrd ? notices(group, namespace, withBadOne) : []),
    board(namespace, boardRefuses),
  ]);
  return {
    ...around,
    async install(lab): Promise<void> {
      await around.install(lab);
      await lab.apply([
        noticeOperator(identity, {
          image: 'registry.example/kopf-operator:v1',
          args: [`--namespace=${namespace}`, '--standalone', '--liveness=http://0.0.0.0:8080/healthz'],
          env: [
            { name: 'API_GROUP', value: group },
            { name: 'BOARD_URL', value: await boardUrl(lab, namespace) },
          ],
          livenessProbe: httpProbe('/healthz', 8080, { initialDelaySeconds: 60, timeoutSeconds: 10 }),
        }),
      ]);
    },
  };
}

async function untilAnnounced(lab: Lab, scenario: Scenario): Promise<void> {
  await untilReady(lab, scenario);
  for (const name of NOTICE_NAMES) await untilLogged(lab, scenario, new RegExp(`/${name}\\] .* succeeded`));
}

/** Our operator on kopf, which has no metrics and no readiness endpoint. */
export function kopfStates(): OperatorStates {
  const sound = operator('kopf-sound');
  const atStart = operator('kopf-start', { hasCrd: false });
  const whileReady = operator('kopf-ready', { boardRefuses: true });
  const badObject = operator('kopf-object', { withBadOne: true });
  return {
    sound: { ...sound, truth: 'nothing is wrong', bringAbout: (lab) => untilAnnounced(lab, sound) },
    brokenAtStart: {
      ...atStart,
      truth: 'its only CRD is not installed: it warns once, stays Ready and serves nothing',
      bringAbout: (lab) => untilLogged(lab, atStart, /Unresolved resources/),
    },
    brokenWhileReady: {
      ...whileReady,
      truth: 'the web service that every handler calls refuses connections',
      async bringAbout(lab): Promise<void> {
        await untilReady(lab, whileReady);
        await untilLogged(lab, whileReady, /Connect call failed/);
      },
    },
    oneBadObject: withBadNotice(badObject, untilAnnounced),
  };
}
