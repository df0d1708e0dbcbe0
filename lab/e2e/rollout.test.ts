import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import type { NextStep } from '../../lib/observations/observation';
import type { ControllerDetail } from '../../lib/view/detail';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { run } from '../sandbox/programs';
import { customResources } from '../scenarios/builders/custom-resources';
import { nodePool } from '../scenarios/builders/node-agent';
import { configMap } from '../scenarios/builders/workload';
import { revisable, type Revisable } from '../scenarios/revisable';
import { startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const PANIC = '--tenant-quota=acme=20';
const SECRET = 'correct-horse-battery';
const ZONE = 'topology.kubernetes.io/zone';

/** Other tests add nodes, on which a DaemonSet would land too. */
function onNodes(values: string[]) {
  const nodeSelectorTerms = [
    { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values }] },
  ];
  return { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };
}

const kinds = (['Deployment', 'DaemonSet', 'StatefulSet'] as const).map((kind) =>
  revisable({
    kind,
    namespace: `ro-${kind.toLowerCase()}`,
    podSpec: { affinity: onNodes(['node-a', 'node-b']) },
  }),
);
const paused = revisable({ kind: 'Deployment', namespace: 'ro-paused' });
const partitioned = revisable({
  kind: 'StatefulSet',
  namespace: 'ro-partition',
  replicas: 2,
  spec: { updateStrategy: { rollingUpdate: { partition: 1 } } },
});

const gateGroup = 'ro-gate.example.com';
const gate = revisable({
  kind: 'Deployment',
  namespace: 'ro-gate',
  extraArgs: [PANIC],
  objects: [
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { namespace: 'ro-gate', name: 'admission' },
      spec: { selector: { 'control-plane': 'controller-manager' }, ports: [{ port: 443, targetPort: 9443 }] },
    },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: 'ro-gate' },
      webhooks: ['Fail', 'Ignore'].map((failurePolicy) => ({
        name: `${failurePolicy.toLowerCase()}.${gateGroup}`,
        failurePolicy,
        clientConfig: { service: { namespace: 'ro-gate', name: 'admission' } },
        rules: [
          { operations: ['CREATE'], apiGroups: [gateGroup], apiVersions: ['v1'], resources: ['tenants'] },
        ],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 1,
      })),
    },
  ],
});

// Each pod needs a ConfigMap named after its node, and only the western nodes have one.
const west = nodePool('ro-west', 2, { [ZONE]: 'west' });
const east = nodePool('ro-east', 2, { [ZONE]: 'east' });
const patchy = revisable({
  kind: 'DaemonSet',
  namespace: 'ro-patchy',
  extraArgs: ['--require-configmap=routes=$(NODE_NAME)'],
  container: {
    env: Object.entries({ POD_NAMESPACE: 'metadata.namespace', NODE_NAME: 'spec.nodeName' }).map(
      ([name, fieldPath]) => ({ name, valueFrom: { fieldRef: { fieldPath } } }),
    ),
  },
  podSpec: {
    tolerations: [{ operator: 'Exists' }],
    affinity: onNodes([...west.names, ...east.names]),
  },
  objects: [
    ...west.nodes,
    ...east.nodes,
    ...west.names.map((name) => configMap({ namespace: 'ro-patchy', name }, { routes: 'none' })),
  ],
});

const all = [patchy, ...kinds, paused, partitioned, gate];
let whyz: RunningWhyz;

/** Waits until the assertions hold. */
function seen(scenario: Revisable, check: (detail: ControllerDetail) => void) {
  const key = controllerKey(scenario);
  const probe = async () => {
    const detail = await whyz.detail(key);
    if (detail) check(detail);
    return detail;
  };
  return until(key, probe, 90_000);
}

const settled = (scenario: Revisable, number: number) =>
  seen(scenario, ({ verdict, rollout }) => {
    expect({ verdict, state: rollout?.state }).toEqual({ verdict: 'healthy', state: 'complete' });
    expect(rollout?.revisions[0]).toMatchObject({ number, wanted: true, failing: 0 });
    expect(rollout?.revisions[0]?.ready).toBeGreaterThan(0);
  });

/** A shell splits the words, as it would for a person who pasted the command. */
async function follow({ command }: NextStep) {
  const [program, ...args] = (await run('bash', ['-c', `printf '%s\\n' ${command}`])).trim().split('\n');
  expect(program).toBe('kubectl');
  await lab.kubectl(args);
}

beforeAll(async () => {
  whyz = await startWhyz([
    '--kubeconfig',
    lab.kubeconfig,
    ...all.map(({ namespace }) => `--namespace=${namespace}`),
  ]);
  await Promise.all(all.map((scenario) => scenario.install(lab)));
});

afterAll(async () => {
  await whyz.stop();
  await Promise.all(all.map((scenario) => scenario.remove(lab)));
});

describe.concurrent('a rollout', () => {
  test('a DaemonSet that fails in one zone is grouped by cause, with the zone in common', async () => {
    await seen(patchy, ({ groups }) => {
      expect(groups.map(({ state, pods }) => [state, pods.length])).toEqual([
        ['failing', 2],
        ['healthy', 2],
      ]);
      expect(groups[0]?.pods.map(({ node }) => node).sort()).toEqual(east.names);
      expect(groups[0]?.inCommon).toEqual([{ trait: 'zone', value: 'east' }]);
    });
  });

  test.each(kinds)('of a bad $kind revision is explained, and the way back works', async (scenario) => {
    const good = (await settled(scenario, 1)).rollout?.revision;
    await scenario.revise(lab, {
      version: '3.1.0',
      extraArgs: [PANIC],
      container: { env: [{ name: 'UPSTREAM', value: SECRET }] },
    });
    const stuck = await seen(scenario, ({ verdict, rollout }) => {
      expect({ verdict, state: rollout?.state }).toEqual({ verdict: 'failing', state: 'blocked' });
      expect(rollout?.blockers).toEqual([expect.stringMatching(/^New pods fail: .*nil map/)]);
    });
    const image = `registry.example/${scenario.namespace}/${scenario.name}`;
    expect(stuck.cause?.id).toBe('panic');
    expect(stuck.rollout?.lastGood).toMatchObject({ basis: 'measured', value: { hash: good, number: 1 } });
    expect(stuck.rollout?.changes.value).toEqual([
      { container: 'manager', what: 'image', from: `${image}:v3.0.0`, to: `${image}:v3.1.0` },
      { container: 'manager', what: 'arguments added', from: null, to: PANIC },
      { container: 'manager', what: 'env UPSTREAM', from: null, to: 'set' },
      { container: 'manager', what: 'env POD_NAMESPACE', from: 'field metadata.namespace', to: null },
    ]);
    expect(JSON.stringify(stuck)).not.toContain(SECRET);

    for (const step of stuck.rollout?.wayBack ?? []) await follow(step);
    expect((await settled(scenario, 3)).rollout?.revision).toBe(good);
  });

  test('that is paused says so', async () => {
    await settled(paused, 1);
    await paused.revise(lab, { version: '3.1.0', spec: { paused: true } });
    await seen(paused, ({ rollout }) =>
      expect(rollout).toMatchObject({ state: 'blocked', blockers: ['The rollout is paused.'] }),
    );
  });

  test('that a partition holds back says so', async () => {
    await settled(partitioned, 1);
    await partitioned.revise(lab, { version: '3.1.0' });
    await settled(partitioned, 2);
    await seen(partitioned, ({ rollout }) => {
      expect(rollout?.blockers).toEqual(['Its partition of 1 keeps 1 pod on the old revision.']);
      expect(rollout?.revisions.map(({ number, pods }) => [number, pods])).toEqual([
        [2, 1],
        [1, 1],
      ]);
    });
  });

  test('a failing controller names the writes that its webhook blocks, and how to let them through', async () => {
    const { blockedWrites } = await seen(gate, ({ verdict, blockedWrites }) => {
      expect(verdict).toBe('failing');
      expect(blockedWrites).toMatchObject([
        { webhook: `fail.${gateGroup}`, writes: [`create of tenants.${gateGroup}`], narrowed: false },
      ]);
    });
    const write = () => lab.apply(customResources(gateGroup, 'Tenant', gate.namespace, 3).slice(2));
    await expect(write()).rejects.toThrow(/failed calling webhook/);
    await follow(blockedWrites[0]!.remedy);
    await until('the write to pass', () => write().then(() => true));
    await seen(gate, (detail) => expect(detail.blockedWrites).toEqual([]));
  });
});
