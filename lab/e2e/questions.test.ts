import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { serviceAccountUser } from '../../lib/kube/rbac';
import type { Question } from '../../lib/observations/questions';
import type { Recorder } from '../../server/collect/testing/recorder';
import { connectLab } from '../cluster/lab';
import { soundController } from '../scenarios';
import { allow, grant } from '../scenarios/builders/access';
import { observe } from './observe';

const lab = connectLab();
const PATIENTLY = { timeout: 120_000, interval: 250 };

const operator = soundController({
  namespace: 'questions',
  pprof: true,
  replicas: 1,
  loops: [{ kind: 'Parcel', owns: [], resources: 7 }],
});
const { namespace, name } = operator;
const lateGrant = grant(operator, 'late', [allow('', ['nodes/status'], ['patch'])]);

function ask(questions: (seen: Recorder) => Question[]) {
  const seen: Recorder = observe(lab.kubeconfig, [operator], { questions: () => questions(seen) });
  return seen;
}

beforeAll(async () => {
  await operator.install(lab);
  await lab.kubectl(['rollout', 'status', '-n', namespace, `deploy/${name}`, '--timeout=120s']);
});

afterAll(async () => {
  await lab.remove(lateGrant);
  await operator.remove(lab);
});

test('the initial list ends with a dump, the counts and the pods that waited', async () => {
  const seen = ask((soFar) => [
    ...['Parcel', 'Namespace', 'Secret'].map((source): Question => ({ type: 'object-count', source })),
    ...soFar.of('readyz').map(({ run }): Question => ({ type: 'stacks', run })),
    ...soFar
      .of('node')
      .map(({ node }): Question => ({ type: 'waiting-pods', node: node.name, from: 0, to: null })),
  ]);
  await vi.waitFor(() => expect(seen.of('surveyed')).toHaveLength(1), PATIENTLY);

  const [dump, second] = seen.of('stacks');
  expect(second).toBeUndefined();
  expect(dump?.total).toBeGreaterThan(10);
  expect(dump?.goroutines.map(({ state }) => state)).toContain('chan receive');
  expect(dump?.goroutines.flatMap(({ frames }) => frames.map((frame) => frame.function))).toContain(
    'main.main',
  );

  const counts = Object.fromEntries(seen.of('object-count').map(({ source, count }) => [source, count]));
  expect(counts).toEqual({ Parcel: 7, Namespace: expect.any(Number), Secret: null });
  expect(seen.of('waiting-pods')[0]?.pods).toContainEqual(
    expect.objectContaining({ namespace, until: expect.any(Number) }),
  );
});

test('a permission is answered again when it is granted, and when it is revoked', async () => {
  const user = serviceAccountUser(namespace, name);
  const denial = { user, verb: 'patch', resource: 'nodes/status', group: '', namespace: null };
  const seen = ask(() => [{ type: 'permission', denial }]);
  const answers = () => seen.of('permission').map(({ allowed }) => allowed);
  await vi.waitFor(() => expect(answers()).toEqual([false]), PATIENTLY);
  await lab.apply(lateGrant);
  await vi.waitFor(() => expect(answers()).toEqual([false, true]), PATIENTLY);
  expect(seen.of('permission')[1]?.grantedBy?.binding).toBe(`ClusterRoleBinding ${namespace}-${name}-late`);
  await lab.remove(lateGrant);
  await vi.waitFor(() => expect(answers()).toEqual([false, true, false]), PATIENTLY);
});
