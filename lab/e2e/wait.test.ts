import { afterAll, test } from 'vitest';
import type { WaitReport } from '../../server/cli/wait/wait-text';
import { connectLab } from '../cluster/lab';
import type { Scenario } from '../scenarios';
import { scenarioOf } from '../scenarios/builders/scenario';
import { deployment } from '../scenarios/builders/workload';
import { slowHandler } from '../scenarios/incidents/slow-handler';
import { runWhyz } from './whyz';

const lab = connectLab();
const small = { resources: 60, watchedObjects: 30, timeoutSeconds: 6 };
const broken = slowHandler({ namespace: 'wait-broken', ...small });
const fixed = slowHandler({ namespace: 'wait-fixed', ...small, fixed: true });
const [silent, twin] = [silentIn('wait-silent'), silentIn('wait-twin')];

function silentIn(namespace: string): Scenario {
  const identity = { namespace, name: 'silent' };
  const containers = [{ name: 'main', image: 'registry.example/shell', command: ['sleep', '3600'] }];
  return scenarioOf(identity, [deployment({ ...identity, labels: { app: 'silent' }, containers })]);
}

const whyzWait = ({ namespace, name }: Pick<Scenario, 'namespace' | 'name'>, ...flags: string[]) =>
  runWhyz([
    'wait',
    `deploy/${name}`,
    '-n',
    namespace,
    '--kubeconfig',
    lab.kubeconfig,
    '--timeout=90s',
    ...flags,
  ]);

const rolloutStatus = ({ namespace, name }: Scenario) =>
  lab.kubectl(['rollout', 'status', '-n', namespace, `deployment/${name}`, '--timeout=90s']);

afterAll(() => Promise.all([broken, fixed, silent, twin].map((scenario) => scenario.remove(lab))));

test.concurrent('kubectl passes the slow handler, and whyz fails it with the cause', async ({ expect }) => {
  await broken.install(lab);
  await broken.rollOut(lab);
  const [kubectl, text, json] = await Promise.all([
    rolloutStatus(broken),
    whyzWait(broken),
    whyzWait(broken, '--json'),
  ]);
  expect(kubectl).toContain('successfully rolled out');
  expect([text.code, json.code]).toEqual([1, 1]);
  expect(text.stdout).toMatch(/Waiting for[^]*FAILED[^]*cache-sync-timeout[^]*Evidence/);
  expect(text.stdout).toMatch(/rollout undo[\s\\]+deployment\/cluster-operator[\s\\]+--to-revision=1/);
  expect(JSON.parse(json.stdout) as WaitReport).toMatchObject({
    schemaVersion: 1,
    controllers: [{ name: broken.name, verdict: 'failing', cause: { id: 'cache-sync-timeout' } }],
    outcome: { result: 'failed' },
  });
  expect(json.stderr).toContain('Waiting for');
});

test.concurrent('both pass the fixed form', async ({ expect }) => {
  await fixed.install(lab);
  await fixed.rollOut(lab);
  const [kubectl, whyz] = await Promise.all([rolloutStatus(fixed), whyzWait(fixed, '--hold=4s')]);
  expect(kubectl).toContain('successfully rolled out');
  expect(whyz.stdout).toMatch(/SUCCEEDED[^]*Revision 2[^]*has its workers, and \S+ holds the lease/);
  expect(whyz.code).toBe(0);
});

test.concurrent(
  'a silent controller is judged by readiness, and a wrong name is refused',
  async ({ expect }) => {
    await Promise.all([silent.install(lab), twin.install(lab)]);
    const passed = await whyzWait(silent, '--hold=2s');
    expect(passed.stdout).toMatch(/SUCCEEDED[^]*judged by readiness alone/);
    expect(passed.code).toBe(0);

    const late = await whyzWait(silent, '--timeout=4s', '--hold=1m');
    expect([late.code, late.stdout]).toEqual([1, expect.stringContaining('TIMED OUT')]);
    const ambiguous = await whyzWait(silent, '-n', twin.namespace);
    expect([ambiguous.code, ambiguous.stderr]).toEqual([2, expect.stringContaining('could be')]);
    const missing = await whyzWait({ ...silent, name: 'nobody' });
    expect([missing.code, missing.stderr]).toEqual([2, expect.stringContaining('no Deployment named')]);
  },
);
