import { expect, onTestFinished, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { createAll } from '../scenarios/builders/operator-bulk';
import { slowHandler } from '../scenarios/incidents/slow-handler';
import { entryWhen } from './watching';
import { startWhyz } from './whyz';

const lab = connectLab();
const TIMEOUT_S = 30;

test('a sync that has outgrown its timeout is foreseen, by kind, within a fifth of that', async () => {
  const scenario = slowHandler({
    namespace: 'grown',
    replicas: 1,
    leaderElection: false,
    resources: 100,
    watched: 'ServiceAccount',
    watchedObjects: 300,
    timeoutSeconds: TIMEOUT_S,
    syncShare: 0.25,
  });
  const { namespace, name } = scenario;
  const whyz = await startWhyz(['--kubeconfig', lab.kubeconfig, '-n', namespace]);
  onTestFinished(async () => void (await Promise.all([whyz.stop(), scenario.remove(lab)])));
  await scenario.install(lab);
  await scenario.rollOut(lab);
  await until('a slow, good start', async () => {
    const { pods, focus } = (await whyz.detail(controllerKey(scenario)))!;
    expect(focus?.state).toBe('working');
    expect(pods.filter(({ gone }) => !gone)).toHaveLength(1);
    expect(focus?.sync.value?.lanes[0]).toMatchObject({ objects: { basis: 'measured' } });
    return true;
  });

  const added = Array.from({ length: 2000 }, (_, index) => ({ namespace, name: `added-${index}` }));
  await createAll(added.map((metadata) => ({ apiVersion: 'v1', kind: 'ServiceAccount', metadata })));
  await lab.kubectl(['rollout', 'restart', '-n', namespace, `deployment/${name}`]);

  const { warnings, sync, deadline } = await entryWhen(whyz, scenario, (entry) =>
    entry.warnings.some(({ summary }) => summary.includes('more than')),
  );
  const share = (Date.now() - deadline!.startedAt) / (TIMEOUT_S * 1000);
  expect(share).toBeLessThan(0.2);
  expect(warnings.find(({ id }) => id === 'near-deadline')?.summary).toMatch(/^Syncing ServiceAccount /);
  expect(sync.value?.pending[0]?.source).toBe('ServiceAccount');
  expect(sync.value?.forecast).toMatchObject({
    basis: 'inferred',
    from: expect.stringMatching(/there are now 2,\d{3}$/),
  });
});
