import { describe, expect, test } from 'vitest';
import type { Question } from '../../lib/observations/questions';
import { ApiError } from '../cluster/errors';
import { Bench } from '../collect/testing/bench';
import { at, named, NOW, operatorDeployment, operatorPod, running } from '../collect/testing/objects';

function asking(question: Question) {
  const bench = new Bench();
  const questions = [question, question];
  bench.cluster.put('deployments', operatorDeployment());
  const start = async () => {
    await bench.start({ questions: () => questions });
    await bench.pass(1);
  };
  const requests = (path: string) => bench.cluster.requests.filter((each) => each.path === path);
  return { bench, cluster: bench.cluster, seen: bench.seen, questions, start, requests };
}

function grant({ cluster }: Bench, group: string, resource: string) {
  const rules = [{ verbs: ['watch'], apiGroups: [group], resources: [resource] }];
  cluster.put('roles', { metadata: named('reader'), rules });
  cluster.put('rolebindings', {
    metadata: named('reader', { creationTimestamp: at(2) }),
    roleRef: { kind: 'Role', name: 'reader' },
    subjects: [{ kind: 'ServiceAccount', name: 'operator' }],
  });
}

const forbidden = new ApiError('forbidden', 'No.');

describe('object-count', () => {
  const WIDGETS = '/apis/a.example/v1/widgets';
  const group = (name: string, resource: string, kind: string) => ({
    metadata: { name },
    versions: [{ version: 'v1', resources: [{ resource, responseKind: { kind }, verbs: ['watch'] }] }],
  });
  function counting(source: string, groups = ['a.example']) {
    const test = asking({ type: 'object-count', source });
    const { documents } = test.cluster;
    documents.set('/api', { items: [group('', 'secrets', 'Secret')] });
    documents.set('/apis', { items: groups.map((name) => group(name, 'widgets', 'Widget')) });
    documents.set(WIDGETS, { metadata: { continue: 'x', remainingItemCount: 999 }, items: [{}] });
    return test;
  }

  test('lists one item a minute, and repeats no answer', async () => {
    const { bench, seen, start, requests } = counting('Widget');
    await start();
    await bench.pass(70);
    expect(seen.of('object-count')).toMatchObject([{ source: 'Widget', count: 1000 }]);
    const request = { query: { limit: '1' }, accept: expect.stringContaining('PartialObjectMetadataList') };
    expect(requests(WIDGETS)).toMatchObject([request, request]);
    expect(requests('/apis')).toHaveLength(1);
  });

  test('works without aggregated discovery', async () => {
    const { cluster, seen, start } = counting('widgets');
    cluster.documents.set('/apis', { groups: [{ name: 'a.example', versions: [{ version: 'v1' }] }] });
    cluster.documents.set('/apis/a.example/v1', { resources: [{ name: 'widgets', verbs: ['watch'] }] });
    await start();
    expect(seen.of('object-count')).toMatchObject([{ count: 1000 }]);
  });

  test('an ambiguous kind is the one that the controller may watch', async () => {
    const { bench, seen, start } = counting('Widget', ['b.example', 'a.example']);
    await start();
    grant(bench, 'a.example', 'widgets');
    await bench.pass(62);
    expect(seen.of('object-count')).toMatchObject([
      { count: null, unavailable: expect.stringContaining('ambiguous') },
      { count: 1000 },
    ]);
  });

  test.each([
    ['Secret', 'whyz never lists Secrets.'],
    ['Gadget', 'The API server serves no kind named Gadget.'],
    ['Widget', 'whyz may not list widgets.a.example across the cluster.'],
  ])('says why %s has no count', async (source, unavailable) => {
    const { cluster, seen, start, requests } = counting(source);
    cluster.failures.set('widgets', forbidden);
    await start();
    expect(seen.of('object-count')).toMatchObject([{ count: null, unavailable }]);
    expect(requests('/api/v1/secrets')).toEqual([]);
  });
});

describe('permission', () => {
  const user = 'system:serviceaccount:db:operator';
  const denial = { user, verb: 'watch', resource: 'pods', group: '', namespace: 'db' };

  test('is answered again on a change, and stops watching when nobody asks', async () => {
    const { bench, cluster, seen, start, questions } = asking({ type: 'permission', denial });
    await start();
    grant(bench, '', 'pods');
    await bench.pass(3);
    expect(seen.of('permission')).toMatchObject([
      { allowed: false },
      { allowed: true, grantedBy: { binding: 'RoleBinding reader', createdAt: NOW + 2000 } },
    ]);
    questions.length = 0;
    await bench.pass(92);
    expect([...cluster.streams.values()].filter(({ path }) => path.includes('/db/role'))).toEqual([]);
  });

  test('is unknown, not denied, when some bindings cannot be read', async () => {
    const { cluster, seen, start } = asking({ type: 'permission', denial });
    cluster.failures.set('clusterrolebindings', forbidden);
    await start();
    expect(seen.of('permission')).toMatchObject([
      { allowed: null, unavailable: 'whyz may not list clusterrolebindings.' },
    ]);
  });
});

describe('waiting-pods', () => {
  const question: Question = { type: 'waiting-pods', node: 'node-1', from: NOW - 9000, to: NOW };
  const pod = (name: string, status = {}, spec = {}) => ({
    metadata: named(name, { creationTimestamp: at(-30) }),
    spec,
    status: operatorPod(status).status,
  });

  test('follows those that waited until the last has started', async () => {
    const { bench, cluster, seen, start, requests } = asking(question);
    cluster.put('pods', pod('dns'));
    cluster.put('pods', pod('proxy', {}, { hostNetwork: true }));
    cluster.put('pods', pod('earlier', running('a', -20)));
    cluster.put('pods', pod('restarted', { ...running('b', -2), restartCount: 4 }));
    const warning = { reason: 'FailedMount', message: 'No volume.', count: 5 };
    const involvedObject = { kind: 'Pod', uid: 'uid-dns' };
    cluster.put('events', { metadata: named('e'), involvedObject, type: 'Warning', ...warning });
    await start();
    cluster.put('pods', pod('dns', running('c', 2)));
    await bench.pass(20);
    expect(seen.of('waiting-pods')).toMatchObject([
      { total: 1, pods: [{ name: 'dns', since: NOW - 30_000, until: null, warning }] },
      { total: 1, pods: [{ until: NOW + 2000 }] },
    ]);
    const request = { query: { fieldSelector: 'spec.nodeName=node-1' } };
    expect(requests('/api/v1/pods')).toMatchObject([request, request]);
  });

  test('keeps 20, and gives up after five minutes', async () => {
    const { bench, cluster, seen, start, requests } = asking(question);
    for (let index = 0; index < 25; index++) cluster.put('pods', pod(`web-${index}`));
    await start();
    await bench.pass(310);
    expect(seen.of('waiting-pods').map(({ pods, total }) => [pods.length, total])).toEqual([[20, 25]]);
    const sent = requests('/api/v1/pods').length;
    await bench.pass(20);
    expect(requests('/api/v1/pods')).toHaveLength(sent);
  });
});
