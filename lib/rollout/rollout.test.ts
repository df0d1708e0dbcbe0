import { describe, expect, test } from 'vitest';
import type { WorkloadFact } from '../observations/facts';
import type { Manager, RolloutFact, TemplateField } from '../observations/rollout';
import { rolloutFact, workloadFact } from '../testing/facts';
import { electionStarted, error, goPanic, sourceStarted, workersStarted } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';
import { sharedFailures } from '../view/shared-failures';

const rollout = rolloutFact({ total: 2 });
const field = (what: string, value: string, digest?: string): TemplateField => ({
  container: 'manager',
  what,
  value,
  digest,
});
const revisions = [
  {
    hash: 'r1',
    number: 7,
    createdAt: null,
    fields: [field('image', 'op:1'), field('arguments', '/op --a'), field('env MODE', 'set', 'x')],
  },
  {
    hash: 'r2',
    number: 8,
    createdAt: null,
    fields: [field('image', 'op:2'), field('arguments', '/op --a --b'), field('env MODE', 'set', 'y')],
  },
];

function rollingOut(change: Partial<RolloutFact> = {}, workload: Partial<WorkloadFact> = {}) {
  const fake = new FakeCluster({ rollout: { ...rollout, ...change }, ...workload });
  fake.observe({ type: 'revisions', controller: fake.key, revisions });
  const old = fake.pod('old').start().log(sourceStarted('Pod'));
  fake.wait(2);
  old.log(workersStarted()).ready();
  fake.wait(100);
  return { fake, old, fresh: fake.pod('new', {}, { revision: 'r2' }).start() };
}

function stuck(change: Partial<RolloutFact> = {}, workload: Partial<WorkloadFact> = {}) {
  const { fake, fresh } = rollingOut(change, workload);
  fresh.log(goPanic('boom')).exit(2);
  return fake;
}

const commands = (fake: FakeCluster) => fake.detail().rollout?.wayBack.map(({ command }) => command);

describe('a stuck rollout', () => {
  test('says what blocks it, what changed, and the exact way back', () => {
    const fake = stuck();
    const { rollout: view, focus, cause } = fake.detail();
    expect(view).toMatchObject({
      state: 'blocked',
      summary: 'Revision 8: 0 of 1 pod Ready; 1 older left',
      blockers: [expect.stringContaining('New pods fail: Panic')],
      lastGood: { basis: 'measured', value: { number: 7 } },
    });
    expect(view?.changes.value?.map(({ what, from, to }) => [what, from, to])).toEqual([
      ['image', 'op:1', 'op:2'],
      ['arguments added', null, '--b'],
      ['env MODE', 'set', 'another value'],
    ]);
    expect(commands(fake)).toEqual(['kubectl -n db rollout undo deployment/db-operator --to-revision=7']);
    expect(cause?.nextSteps[0]?.command).toBe(commands(fake)?.[0]);
    expect(focus?.baseline?.phases).toContainEqual({ id: 'sync', ms: 2000 });
  });

  test.each<[Manager, string]>([
    [{ tool: 'helm', release: 'db', namespace: 'ops' }, 'helm -n ops rollback db'],
    [{ tool: 'argocd', application: 'db' }, 'argocd app rollback db'],
    [
      { tool: 'flux', kind: 'HelmRelease', name: 'db', namespace: 'ops' },
      'flux -n ops suspend helmrelease db',
    ],
    [{ tool: 'olm', clusterServiceVersion: 'db.v2' }, 'get csv db.v2'],
  ])('goes back its manager’s way: %o', (manager, command) => {
    const fake = stuck({ manager });
    expect(commands(fake)?.join('\n')).toContain(command);
    expect(fake.entry().cause?.nextSteps[0]?.command).not.toContain('rollout undo');
  });

  test('of a StatefulSet also needs its broken pod deleted', () => {
    expect(commands(stuck({}, { kind: 'StatefulSet' }))?.at(-1)).toBe('kubectl -n db delete pod new');
  });

  test('never leads back to a revision that was seen to fail', () => {
    const { fake, old } = rollingOut();
    old.log(goPanic('boom')).exit(2);
    expect(fake.detail().rollout).toMatchObject({ lastGood: { basis: 'unknown' }, wayBack: [] });
    expect(
      fake
        .entry()
        .cause?.nextSteps.map(({ command }) => command)
        .join(),
    ).not.toContain('undo');
  });

  test.each<[Partial<RolloutFact>, string]>([
    [{ paused: true }, 'paused'],
    [{ strategy: 'OnDelete' }, 'OnDelete'],
    [{ partition: 1 }, 'partition of 1'],
  ])('names a setting that holds it: %o', (change, words) => {
    const { fake } = rollingOut(change, { updated: 0 });
    expect(fake.detail().rollout).toMatchObject({
      state: 'blocked',
      blockers: [expect.stringContaining(words)],
    });
  });

  test('keeps the last good start through a long crash loop', () => {
    const { fake, old, fresh } = rollingOut();
    old.remove();
    for (let run = 0; run < 60; run++) {
      fresh.log(goPanic('boom')).exit(2);
      fake.wait(10);
      fresh.start();
    }
    expect(fake.detail().rollout?.lastGood.basis).toBe('measured');
  });
});

test('new pods that are only Ready standbys prove nothing', () => {
  const { fake, fresh } = rollingOut();
  fresh.ready().log(electionStarted);
  fake.lease('old_1');
  expect(fake.detail().rollout?.caveats).toEqual([expect.stringContaining('proves nothing')]);
});

test.each([
  [3, []],
  [6, []],
  [9, ['slower-than-before']],
])('a start of %d s after one of 2 s warns of %j', (seconds, ids) => {
  const { fake, fresh } = rollingOut();
  fresh.log(sourceStarted('Pod'));
  fake.wait(seconds);
  fresh.log(workersStarted()).ready();
  expect(fake.entry().warnings.map(({ id }) => id)).toEqual(ids);
  expect(fake.detail().trend.map(({ number, startMs }) => [number, startMs])).toEqual([
    [7, 2000],
    [8, seconds * 1000],
  ]);
});

test('failing pods are grouped, with only the traits that set them apart', () => {
  const fake = new FakeCluster({ kind: 'DaemonSet', desired: 6 });
  for (let index = 0; index < 6; index++) {
    const architecture = index < 2 ? 'arm64' : 'amd64';
    const node = {
      name: `n${index}`,
      ready: null,
      zone: `z${index % 2}`,
      architecture,
      kernel: '6.8',
      kubeletVersion: 'v1.34',
    };
    fake.observe({ type: 'node', node });
    const pod = fake.pod(`p${index}`, {}, { node: node.name }).start();
    if (index < 2) pod.log(goPanic('boom')).exit(2);
    else pod.ready().log(workersStarted());
  }
  expect(fake.detail().groups.map(({ label, pods, inCommon }) => [label, pods.length, inCommon])).toEqual([
    ['Panic', 2, [{ trait: 'architecture', value: 'arm64' }]],
    ['Healthy', 4, []],
  ]);
});

test('a fail-closed webhook blocks writes only while no pod is Ready', () => {
  const fake = stuck({}, { ready: 1 });
  const webhook = {
    kind: 'ValidatingWebhookConfiguration',
    configuration: 'db',
    name: 'v.db',
    writes: ['create of pods'],
    narrowed: false,
  };
  fake.observe({ type: 'webhooks', controller: fake.key, webhooks: [webhook] });
  expect(fake.entry().blockedWrites).toEqual([]);
  fake.observe({ type: 'workload', workload: workloadFact({ ready: 0 }) });
  expect(fake.entry().blockedWrites).toMatchObject([{ webhook: 'v.db', writes: ['create of pods'] }]);
});

test('controllers that lose the API server together are one failure; their own bugs are not', () => {
  const refused = error(
    'giving up',
    'Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: connect: connection refused',
  );
  const entries = [refused, refused, goPanic('boom'), goPanic('boom')].map((line, index) => {
    const fake = new FakeCluster({ name: `c${index}` });
    fake.pod().start().log(line).exit(1);
    return fake.entry();
  });
  expect(sharedFailures(entries)).toMatchObject([
    { cause: 'apiserver-unreachable', keys: ['db/Deployment/c0', 'db/Deployment/c1'] },
  ]);
});

describe('going back is not suggested where it would harm', () => {
  const undone = [{ ...revisions[0]!, number: 9 }, revisions[1]!];

  test('after an undo, to the revision whose pod never ran', () => {
    const fake = new FakeCluster({ rollout });
    fake.observe({ type: 'revisions', controller: fake.key, revisions: undone });
    fake.pod('old').start().ready().log(workersStarted());
    fake.pod('new', {}, { revision: 'r2' }).remove();
    expect(fake.detail().rollout).toMatchObject({ lastGood: { basis: 'unknown' }, wayBack: [] });
  });

  test.each([
    [1, 'inferred'],
    [30, 'unknown'],
  ])('to a revision that was stopped %i s into its sync: the way back is %s', (seconds, basis) => {
    const fake = new FakeCluster({ rollout });
    fake.observe({ type: 'revisions', controller: fake.key, revisions });
    const old = fake.pod('old').start().ready().log(sourceStarted('Job'));
    fake.wait(seconds);
    old.remove();
    fake.pod('new', {}, { revision: 'r2' }).start().log(goPanic('boom')).exit(2);
    expect(fake.detail().rollout?.lastGood.basis).toBe(basis);
  });

  test.each([
    ['was seen running unready', false, 'unknown'],
    ['was already leaving when whyz came', true, 'inferred'],
  ])('to a revision whose pod %s', (_, leaving, basis) => {
    const fake = new FakeCluster({ rollout });
    fake.observe({ type: 'revisions', controller: fake.key, revisions });
    fake
      .pod('old', {}, { deletingSince: leaving ? fake.now : null })
      .start()
      .remove();
    fake.pod('new', {}, { revision: 'r2' }).start().log(goPanic('boom')).exit(2);
    expect(fake.detail().rollout?.lastGood.basis).toBe(basis);
  });

  test('after the undo of a StatefulSet, when only its broken pod is left to delete', () => {
    const fake = stuck({}, { kind: 'StatefulSet' });
    fake.observe({ type: 'revisions', controller: fake.key, revisions: undone });
    expect(commands(fake)).toEqual(['kubectl -n db delete pod new']);
  });

  test('for a crash ten days after the rollout', () => {
    const { fake, fresh } = rollingOut();
    fresh.ready().log(workersStarted());
    fake.wait(864_000);
    fresh.log(goPanic('boom')).exit(2);
    expect(commands(fake)).toEqual([]);
  });

  test('to a revision that was replaced between two of its crashes', () => {
    const fake = new FakeCluster({ rollout });
    fake.observe({ type: 'revisions', controller: fake.key, revisions });
    const old = fake.pod('old').start().ready().log(workersStarted());
    fake.wait(20);
    old.log(goPanic('boom')).exit(2).start().ready().log(workersStarted());
    fake.wait(3);
    old.remove();
    fake.pod('new', {}, { revision: 'r2' }).start().log(goPanic('boom')).exit(2);
    expect(commands(fake)).toEqual([]);
  });

  test('by a bare Helm rollback, when the release before is bad too', () => {
    const fake = stuck({ manager: { tool: 'helm', release: 'db', namespace: 'ops' } });
    fake.observe({
      type: 'revisions',
      controller: fake.key,
      revisions: [...revisions, { ...revisions[1]!, hash: 'r3', number: 9 }],
    });
    fake.pod('newer', {}, { revision: 'r3' }).start().log(goPanic('boom')).exit(2);
    expect(commands(fake)?.at(-1)).toBe('helm -n ops rollback db NUMBER');
  });
});
