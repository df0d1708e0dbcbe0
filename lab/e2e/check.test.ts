// Each case gets a prediction, brings it about, sees the same cause, follows the next step and sees the risk clear.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import type { ControllerEntry } from '../../lib/view/entry';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { allow, grant, serviceAccount } from '../scenarios/builders/access';
import { customResourceDefinition, customResources } from '../scenarios/builders/custom-resources';
import {
  operatorAccess,
  operatorDeployment,
  operatorManifests,
  PROBE_PORT,
} from '../scenarios/builders/operator';
import { createAll } from '../scenarios/builders/operator-bulk';
import { operatorOf, type OperatorOptions } from '../scenarios/builders/operator-options';
import { applyInOrder, scenarioOf, type Manifest } from '../scenarios/builders/scenario';
import { configMap, httpProbe } from '../scenarios/builders/workload';
import { checkOf, follow, type Proposal } from './checking';
import { startRecordingProxy, type RecordingProxy } from './recording-proxy';
import { entryWhen } from './watching';
import { startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const namespaces: string[] = [];
let proxy: RecordingProxy;
let whyz: RunningWhyz;

/** A slow or mended start may leave a warning that it was Ready too soon. */
const works = ({ verdict, warnings, judgedByReadiness, sync }: ControllerEntry) =>
  ['healthy', 'at-risk'].includes(verdict) &&
  !judgedByReadiness &&
  sync.value?.pending.length === 0 &&
  !warnings.some(({ id }) => id === 'degraded');

function controller(
  label: string,
  options: OperatorOptions = {},
  podSpec: object = {},
  others: Manifest[] = [],
) {
  const namespace = `ck-${label}`;
  namespaces.push(namespace);
  const operator = operatorOf(
    {
      namespace,
      name: 'topic-operator',
      loops: [{ kind: 'Topic', owns: [], resources: 2 }],
      leaderElection: false,
      maxBackoff: '10s',
    },
    {
      ...options,
      extraArgs: ['--read-only', `--watch-namespace=${namespace}`, ...(options.extraArgs ?? [])],
      container: {
        readinessProbe: httpProbe('/readyz', PROBE_PORT, { periodSeconds: 2 }),
        ...options.container,
      },
    },
  );
  const deployment = (change: OperatorOptions = {}, podChange: object = {}) => {
    const manifest = operatorDeployment({ ...operator, ...change });
    Object.assign((manifest.spec as { template: { spec: object } }).template.spec, podSpec, podChange);
    return manifest;
  };
  const scenario = scenarioOf(operator, [
    ...others,
    ...operatorManifests(operator).slice(0, -1),
    deployment(),
  ]);
  const kubectl = (...args: string[]) => lab.kubectl(['-n', namespace, ...args]);
  const podNames = async () =>
    (await kubectl('get', 'pods', '-o=jsonpath={.items[*].metadata.name}')).split(' ');
  const check = (proposal?: Proposal) => checkOf(proxy.kubeconfig, scenario, proposal);
  let firstPods: string[] = [];

  return {
    ...operator,
    scenario,
    deployment,
    kubectl,
    check,
    async start() {
      await scenario.install(lab);
      await entryWhen(whyz, scenario, works);
      firstPods = await podNames();
    },
    /** As a drain does. */
    evict: () => kubectl('delete', 'pods', '--all', '--wait=false'),
    /** The API server's caches of roles and definitions lag a change, so an answer may take a second try. */
    foresee: (id: string, subject: string, proposal?: Proposal) =>
      until(`the risk ${id}`, async () => {
        const checked = await check(proposal);
        expect(checked, JSON.stringify(checked)).toMatchObject({
          code: 1,
          risks: [{ id, subject: expect.stringContaining(subject) }],
        });
        const risk = checked.risks![0]!;
        expect(risk.evidence).not.toEqual([]);
        expect(risk.nextSteps).not.toEqual([]);
        return risk;
      }),
    /** Of a new pod, or of the lack of one: the old process may have met the same fault. */
    async suffer(id: string, subject: string) {
      const { cause } = await entryWhen(
        whyz,
        scenario,
        ({ cause }) => cause?.id === id && !firstPods.includes(cause.pod ?? ''),
      );
      expect(`${cause!.subject} ${cause!.summary}`).toContain(subject);
    },
    clear: (proposal?: Proposal) =>
      until('the risk to clear', async () => {
        const checked = await check(proposal);
        expect(checked, JSON.stringify(checked)).toMatchObject({ code: 0, risks: [] });
        return true;
      }),
    recover: () => entryWhen(whyz, scenario, works),
  };
}

const secretValue = 'correct-horse-battery-staple';
const secretIn = (namespace: string) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { namespace, name: 'broker-login' },
  stringData: { PASSWORD: secretValue },
});
const settingsIn = (namespace: string) =>
  configMap({ namespace, name: 'broker-settings' }, { retention: '7d' });

/** Topics arrive so slowly that the first 110 take about 7 s, and 1,200 over a minute. */
const slow = { loops: [{ kind: 'Topic', owns: [], resources: 110 }], workTime: '1ms' };
const throttle = '--throttle=topics=7000';
async function grow({ group, namespace }: { group: string; namespace: string }) {
  // Creation times are whole seconds, and these must all be later than the sync.
  const next = Math.ceil(Date.now() / 1000) * 1000;
  await until('the next second', () => Date.now() > next);
  await createAll(customResources(group, 'Topic', namespace, 1200).slice(110));
}

const binding = controller('binding');
const rule = controller('rule', { loops: [{ kind: 'Topic', owns: ['Service'], resources: 2 }] });
const account = controller('account');
const lease = controller('lease', { leaderElection: true });
const definition = controller('definition');
const version = controller('version');
const newKind = controller('new-kind');
const secret = controller(
  'secret',
  { container: { envFrom: [{ secretRef: { name: 'broker-login' } }] } },
  {},
  [secretIn('ck-secret')],
);
const volume = controller(
  'volume',
  { container: { volumeMounts: [{ name: 'settings', mountPath: '/etc/broker' }] } },
  { volumes: [{ name: 'settings', configMap: { name: 'broker-settings' } }] },
  [settingsIn('ck-volume')],
);
const noAccount = controller('no-account');
const claim = controller('claim');
const sync = controller('sync', { ...slow, cacheSyncTimeout: '25s', extraArgs: [throttle] });
const probe = controller('probe', {
  ...slow,
  cacheSyncTimeout: '10m',
  extraArgs: [throttle, '--warm-standby'],
  container: { startupProbe: httpProbe('/readyz', PROBE_PORT, { periodSeconds: 2, failureThreshold: 13 }) },
});
const memory = controller('memory', { podAnnotations: { 'lab.whyz/enforce-memory': 'true' } });
const webhook = controller('webhook');
const lone = controller('lone', { leaderElection: true, extraArgs: ['--require-leading=is-leader'] });
const pair = controller('pair', {
  leaderElection: true,
  replicas: 2,
  extraArgs: ['--require-leading=serving'],
});
const all = [
  ...[binding, rule, account, lease, definition, version, newKind, secret, volume, noAccount, claim],
  ...[sync, probe, memory, webhook, lone, pair],
];
const leftOver: Manifest[] = [];

beforeAll(async () => {
  proxy = await startRecordingProxy();
  whyz = await startWhyz([
    `--kubeconfig=${proxy.kubeconfig}`,
    ...namespaces.map((name) => `--namespace=${name}`),
  ]);
});

afterAll(async () => {
  await whyz.stop();
  proxy.stop();
  await lab.remove(leftOver);
  await Promise.all(all.map(({ scenario }) => scenario.remove(lab)));
});

vi.setConfig({ maxConcurrency: all.length });

describe.concurrent('whyz check foresees', () => {
  test('cache-sync-timeout, when the objects have outgrown it', async () => {
    await sync.start();
    await grow(sync);
    const risk = await sync.foresee('cache-sync-timeout', 'Topic');
    expect(risk.nextSteps[0]?.text).toMatch(/timeout/i);
    const manifests = [sync.deployment({ cacheSyncTimeout: '10m' })];
    // Now, since the evidence of the last start goes with its pod.
    await sync.clear({ manifests, from: 'file' });
    await sync.evict();
    await sync.suffer('cache-sync-timeout', 'Topic');
    await lab.apply(manifests);
    await sync.clear();
  });

  test('probe-killed, when the objects have outgrown the startup probe', async () => {
    await probe.start();
    await grow(probe);
    const risk = await probe.foresee('probe-killed', 'startup');
    const startupProbe = httpProbe('/readyz', PROBE_PORT, { periodSeconds: 2, failureThreshold: 300 });
    await probe.clear({
      manifests: [probe.deployment({ container: { ...probe.container, startupProbe } })],
      from: 'file',
    });
    await probe.evict();
    await probe.suffer('probe-killed', 'startup');
    await follow(risk.nextSteps.find(({ command }) => command));
    await probe.clear();
  });

  test.each([
    { sign: 'the name of its check', it: lone, step: 0 },
    { sign: 'an unready standby', it: pair, step: 1 },
  ])('check-failing in a rolling update, from $sign', async ({ it, step }) => {
    await it.start();
    const risk = await it.foresee('check-failing', 'strategy');
    // whyz serve shows the same, and it colours nothing.
    const shown = await entryWhen(whyz, it.scenario, ({ risks }) => Boolean(risks?.length));
    expect(shown).toMatchObject({ verdict: 'healthy', cause: null, risks: [{ id: 'check-failing' }] });
    await it.kubectl('rollout', 'restart', `deployment/${it.name}`);
    await it.suffer('check-failing', 'Ready only once it leads');
    await follow(risk.nextSteps[step]);
    await it.recover();
    await it.clear();
  });

  test('rbac-denied, when a binding is dropped under a running process', async () => {
    await binding.start();
    await lab.remove(operatorAccess(binding).filter(({ kind }) => kind === 'ClusterRoleBinding'));
    const risk = await binding.foresee('rbac-denied', 'topics');
    await binding.evict();
    await binding.suffer('rbac-denied', 'topics');
    await follow(risk.nextSteps.find(({ command }) => command));
    await binding.recover();
    await binding.clear();
  });

  test('rbac-denied, when the manifests drop a rule', async () => {
    await rule.start();
    const manifests = [...operatorAccess(rule, 'Service'), rule.deployment()];
    const risk = await rule.foresee('rbac-denied', 'services', { manifests, from: 'stdin' });
    await lab.apply(manifests);
    await rule.evict();
    await rule.suffer('rbac-denied', 'services');
    await follow(risk.nextSteps.find(({ command }) => command));
    await rule.recover();
    await rule.clear({ manifests, from: 'stdin' });
  });

  test('rbac-denied, when the manifests change the service account', async () => {
    await account.start();
    const manifests = [
      serviceAccount({ namespace: account.namespace, name: 'renamed' }),
      account.deployment({}, { serviceAccountName: 'renamed' }),
    ];
    const risk = await account.foresee('rbac-denied', 'topics', { manifests, from: 'file' });
    await lab.apply(manifests);
    await account.suffer('rbac-denied', 'topics');
    await follow(risk.nextSteps.find(({ command }) => command));
    await account.recover();
    await account.clear({ manifests, from: 'file' });
  });

  test('rbac-denied, when the manifests take its lease away', async () => {
    await lease.start();
    const manifests = grant(lease, 'leader-election', [allow('', ['events'], ['create'])], lease.namespace);
    const risk = await lease.foresee('rbac-denied', 'leases', { manifests, from: 'file' });
    await lab.apply(manifests);
    await lease.evict();
    await lease.suffer('rbac-denied', 'leases');
    await follow(risk.nextSteps.find(({ command }) => command));
    await lease.recover();
    await lease.clear({ manifests, from: 'file' });
  });

  test('crd-missing, when a definition is deleted under a running process', async () => {
    await definition.start();
    await lab.kubectl(['delete', 'crd', `topics.${definition.group}`]);
    await definition.foresee('crd-missing', 'Topic');
    await definition.evict();
    await definition.suffer('crd-missing', 'Topic');
    await applyInOrder(lab, [customResourceDefinition(definition.group, 'Topic')]);
    await definition.recover();
    await definition.clear();
  });

  test('crd-missing, when the manifests stop serving its version', async () => {
    await version.start();
    const serving = (v1: boolean) => {
      const crd = customResourceDefinition(version.group, 'Topic');
      const { versions } = crd.spec as { versions: object[] };
      versions.splice(0, 1, { ...versions[0], served: v1 }, { ...versions[0], name: 'v2', storage: false });
      return [crd];
    };
    await version.foresee('crd-missing', 'Topic', { manifests: serving(false), from: 'file' });
    await lab.apply(serving(false));
    await version.evict();
    await version.suffer('crd-missing', 'Topic');
    await lab.apply(serving(true));
    await version.recover();
    await version.clear();
  });

  test('crd-missing, when an upgrade leaves out a new definition', async () => {
    await newKind.start();
    const loops = [...newKind.loops, { kind: 'Refund', owns: [], resources: 0 }];
    const manifests = [...operatorAccess({ ...newKind, loops }), newKind.deployment({ loops })];
    await newKind.foresee('crd-missing', 'efund', { manifests, from: 'stdin' });
    const refunds = customResourceDefinition(newKind.group, 'Refund');
    await newKind.clear({ manifests: [refunds, ...manifests], from: 'stdin' });
    await lab.apply(manifests);
    await newKind.suffer('crd-missing', 'Refund');
    await applyInOrder(lab, [refunds]);
    await newKind.recover();
    await newKind.clear({ manifests, from: 'stdin' });
  });

  test('config-missing, when a Secret is deleted, unless whyz/ignore accepts it', async () => {
    // A client-side apply copies the value into an annotation, which a request for metadata would bring.
    const create = () => lab.kubectl(['apply', '-f', '-'], JSON.stringify(secretIn(secret.namespace)));
    await secret.start();
    await secret.kubectl('delete', 'secret', 'broker-login');
    await secret.foresee('config-missing', 'broker-login');

    await secret.kubectl('annotate', `deployment/${secret.name}`, 'whyz/ignore=config-missing');
    expect(await secret.check()).toMatchObject({ code: 0, risks: [], ignored: [{ id: 'config-missing' }] });
    await secret.kubectl('annotate', `deployment/${secret.name}`, 'whyz/ignore-');

    await secret.evict();
    await secret.suffer('config-missing', 'broker-login');
    await create();
    expect(await secret.kubectl('get', 'secret', 'broker-login', '-o=jsonpath={.metadata}')).toContain(
      secretValue,
    );
    await secret.recover();
    await secret.clear();
  });

  test('mount-failed, when a volume’s ConfigMap is deleted', async () => {
    await volume.start();
    await lab.remove([settingsIn(volume.namespace)]);
    await volume.foresee('mount-failed', 'settings');
    await volume.evict();
    await volume.suffer('mount-failed', 'broker-settings');
    await lab.apply([settingsIn(volume.namespace)]);
    await volume.recover();
    await volume.clear();
  });

  test('pod-rejected, when its service account is deleted', async () => {
    await noAccount.start();
    await lab.remove([serviceAccount(noAccount)]);
    const risk = await noAccount.foresee('pod-rejected', noAccount.name);
    await noAccount.evict();
    await noAccount.suffer('pod-rejected', `service account ${noAccount.name}`);
    await follow(risk.nextSteps.find(({ command }) => command));
    await noAccount.recover();
    await noAccount.clear();
  });

  test('unschedulable, when the manifests name a claim that nothing provides', async () => {
    await claim.start();
    const manifests = [
      claim.deployment({}, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'offsets' } }] }),
    ];
    await claim.foresee('unschedulable', 'offsets', { manifests, from: 'file' });
    await lab.apply(manifests);
    await claim.suffer('unschedulable', 'offsets');
    const accessModes = ['ReadWriteOnce'];
    const disk = {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: claim.namespace },
      spec: { accessModes, capacity: { storage: '1Mi' }, hostPath: { path: '/offsets' } },
    };
    leftOver.push(disk);
    await lab.apply([
      disk,
      {
        apiVersion: 'v1',
        kind: 'PersistentVolumeClaim',
        metadata: { namespace: claim.namespace, name: 'offsets' },
        spec: { accessModes, volumeName: disk.metadata.name, resources: { requests: { storage: '1Mi' } } },
      },
    ]);
    await claim.recover();
    await claim.clear({ manifests, from: 'file' });
  });

  test('oom-killed, when the manifests set a limit below what it uses', async () => {
    await memory.start();
    const resources = { requests: { memory: '8Mi' }, limits: { memory: '8Mi' } };
    const manifests = [memory.deployment({ container: { ...memory.container, resources } })];
    const risk = await memory.foresee('oom-killed', 'manager', { manifests, from: 'stdin' });
    await lab.apply(manifests);
    await memory.suffer('oom-killed', 'manager');
    // The limit belongs in the manifests, so the step names a size and has no command.
    resources.limits.memory = / to (\d+Mi)/.exec(risk.nextSteps[0]!.text)![1]!;
    const raised = [memory.deployment({ container: { ...memory.container, resources } })];
    await memory.clear({ manifests: raised, from: 'stdin' });
    await lab.apply(raised);
    await memory.recover();
  });

  test('pod-rejected, when only its own webhook could admit its next pod', async () => {
    const { namespace, group } = webhook;
    const admission = (operator: 'In' | 'NotIn'): Manifest => ({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: namespace },
      webhooks: [
        {
          name: `pods.${group}`,
          failurePolicy: 'Fail',
          clientConfig: { service: { namespace, name: 'admission' } },
          rules: [{ operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] }],
          // Never another test's pods.
          namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
          objectSelector: {
            matchExpressions: [{ key: 'control-plane', operator, values: ['controller-manager'] }],
          },
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          timeoutSeconds: 1,
        },
      ],
    });
    const spec = {
      selector: { 'control-plane': 'controller-manager' },
      ports: [{ port: 443, targetPort: 9443 }],
    };
    await webhook.start();
    leftOver.push(admission('In'));
    await lab.apply([
      { apiVersion: 'v1', kind: 'Service', metadata: { namespace, name: 'admission' }, spec },
      admission('In'),
    ]);
    await webhook.foresee('pod-rejected', `pods.${group}`);
    await webhook.evict();
    await webhook.suffer('pod-rejected', `webhook pods.${group}`);
    await lab.apply([admission('NotIn')]);
    await webhook.recover();
    await webhook.clear();
  });
});

test('whyz applied nothing: its only writes were questions about rights', () => {
  const writes = proxy.exchanges.filter(({ method }) => method !== 'GET');
  expect(writes.filter(({ path }) => !/^\/apis\/auth\w+\.k8s\.io\/v1\/.*reviews$/.test(path))).toEqual([]);
});

test('whyz asked about the Secret, and its value never came', () => {
  expect(proxy.exchanges.filter(({ path }) => path.includes('/secrets'))).not.toEqual([]);
  const forms = [secretValue, btoa(secretValue)];
  const leaks = proxy.exchanges.filter(({ answer }) => forms.some((form) => answer.includes(form)));
  expect(leaks.map(({ path }) => path)).toEqual([]);
});
