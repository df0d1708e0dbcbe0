import { describe, expect, test, vi } from 'vitest';
import { ApiError } from '../cluster/errors';
import { Bench } from './testing/bench';
import { at, KEY, named, operatorDeployment, operatorPod, POD_NAME, running } from './testing/objects';

function withOperator() {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod(running('a', -10)));
  return bench;
}

const watchedPaths = ({ cluster }: Bench) => [...cluster.streams.values()].map(({ path }) => path);
const event = (name: string, kind: string, about: string, uid = `uid-${about}`) => ({
  metadata: named(name),
  involvedObject: { kind, name: about, uid },
  reason: name,
});
const lease = (holderIdentity: string, renewed: number, metadata = named('lock')) => ({
  metadata,
  spec: { holderIdentity, renewTime: at(renewed) },
});

describe('discovery', () => {
  const role = { metadata: named('reader'), rules: [{ verbs: ['watch'], resources: ['pods'] }] };
  const binding = {
    metadata: named('reader'),
    roleRef: { kind: 'Role', name: 'reader' },
    subjects: [{ kind: 'ServiceAccount', name: 'operator' }],
  };

  test('connects, reports the workload before its pod, and surveys once the log is read', async () => {
    const bench = withOperator();
    await bench.start();
    const types = bench.seen.all.map(({ type }) => type);
    expect(types.slice(0, 2)).toEqual(['connected', 'workload']);
    expect(types).toEqual(expect.arrayContaining(['pod', 'log']));
    expect(bench.seen.all.at(-1)).toMatchObject({ type: 'surveyed', workloadsSeen: 1 });
  });

  test('a namespace is not examined before a lease that its controller keeps in another', async () => {
    const bench = withOperator();
    bench.cluster.write(
      -10,
      'I0301 11:59:50.000000 1 a.go:1] attempting to acquire leader lease locks/lock...',
    );
    bench.cluster.put('leases', lease('other', 0, named('lock', { namespace: 'locks' })));
    const json = bench.cluster.json.bind(bench.cluster);
    vi.spyOn(bench.cluster, 'json').mockImplementation(async (request) => {
      if (request.path.includes('/locks/')) await new Promise((resolve) => setTimeout(resolve, 2000));
      return json(request);
    });
    const leasesAtEach: number[] = [];
    await bench.start({
      onExamined: (namespace) => namespace === 'db' && leasesAtEach.push(bench.seen.of('lease').length),
    });
    await bench.pass(3);
    expect(leasesAtEach).toEqual([1]);
  });

  test('a new grant makes a controller, and revoking it does not hide the failure that follows', async () => {
    const bench = new Bench();
    bench.cluster.put('deployments', operatorDeployment([]));
    bench.cluster.put('roles', role);
    await bench.start();
    expect(bench.seen.of('workload')).toEqual([]);
    expect(watchedPaths(bench).filter((path) => path.includes('/db/'))).toEqual([]);

    bench.cluster.put('rolebindings', binding);
    await bench.pass(1);
    expect(bench.seen.of('workload')[0]?.workload.pickedBecause).toContain(
      'Its service account may watch pods.',
    );
    bench.cluster.remove('rolebindings', binding);
    await bench.pass(1);
    expect(bench.seen.of('workload-gone')).toEqual([]);
    expect(bench.seen.of('workload').at(-1)?.workload.pickedBecause[0]).toMatch(/earlier/);
  });

  test('a role that comes after its binding makes a controller too', async () => {
    const bench = new Bench();
    bench.cluster.put('deployments', operatorDeployment([]));
    bench.cluster.put('rolebindings', binding);
    await bench.start();
    expect(bench.seen.of('workload')).toEqual([]);
    bench.cluster.put('roles', role);
    await bench.pass(1);
    expect(bench.seen.of('workload')).toHaveLength(1);
  });

  test('whyz/watch=false drops a controller, and the watches of its namespace with it', async () => {
    const bench = withOperator();
    await bench.start();
    expect(watchedPaths(bench)).toContain('/api/v1/namespaces/db/events');
    const metadata = named('operator', { annotations: { 'whyz/watch': 'false' } });
    bench.cluster.put('deployments', operatorDeployment(undefined, metadata));
    await bench.pass(1);
    expect(bench.seen.all.at(-1)).toMatchObject({ type: 'workload-gone', controller: KEY, unwatched: true });
    expect(watchedPaths(bench).filter((path) => /\/db\/|nodes/.test(path))).toEqual([]);
  });

  test.each([
    [{ all: true }, ['operator', 'shop']],
    [{ only: { kind: 'Deployment', name: 'shop' } }, ['shop']],
    [{ only: { kind: null, name: 'shop' } }, ['shop']],
    [{ namespaces: ['elsewhere'] }, []],
  ])('%j takes %j', async (options, names) => {
    const bench = withOperator();
    bench.cluster.put('deployments', operatorDeployment([], named('shop')));
    await bench.start(options);
    expect(bench.seen.of('workload').map(({ workload }) => workload.name)).toEqual(names);
    expect(bench.seen.of('pod', 'db/Deployment/shop')).toEqual([]);
    expect(bench.seen.of('surveyed')).toHaveLength(1);
  });

  test('without RBAC to read, holding a lease gives a controller away', async () => {
    const bench = new Bench();
    bench.cluster.failures.set('rolebindings', new ApiError('forbidden', 'No.'));
    bench.cluster.put('deployments', operatorDeployment([]));
    bench.cluster.put('leases', lease(`${POD_NAME}_1`, 0));
    await bench.start();
    expect(bench.seen.of('workload')[0]?.workload.pickedBecause[0]).toBe('It holds the Lease lock.');
  });

  describe('with neither RBAC nor leases to read', () => {
    const plain = (readyReplicas: number, serviceAccountName = 'default') => {
      const deployment = operatorDeployment([]);
      const template = {
        ...deployment.spec.template,
        spec: { serviceAccountName, containers: [{ name: 'manager' }] },
      };
      const metadata = { ...deployment.metadata, name: 'mesh' };
      return {
        metadata,
        spec: { ...deployment.spec, template },
        status: { readyReplicas, updatedReplicas: 1 },
      };
    };
    const blind = () => {
      const bench = new Bench();
      for (const kind of ['rolebindings', 'leases'])
        bench.cluster.failures.set(kind, new ApiError('forbidden', 'No.'));
      return bench;
    };

    test('any workload in trouble is looked at, and let go once it has long been well', async () => {
      const bench = blind();
      bench.cluster.put('deployments', plain(1));
      await bench.start();
      expect(bench.seen.of('workload')).toEqual([]);
      bench.cluster.put('deployments', plain(0));
      await bench.pass(1);
      expect(bench.seen.of('workload')[0]?.workload.pickedBecause[0]).toMatch(/lacked ready pods/);
      bench.cluster.put('deployments', plain(1));
      await bench.pass(500);
      expect(bench.seen.of('workload-gone')).toEqual([]);
      await bench.pass(110);
      expect(bench.seen.of('workload-gone')).toHaveLength(1);
    });

    test.each([
      ['I0314 03:00:00.000000 1 reflector.go:205] "Caches populated"', ['Its log is that of client-go.']],
      ['GET /index.html 200', undefined],
    ])('a Ready one with an account of its own is known by its log: %s', async (line, reasons) => {
      const bench = blind();
      const pod = operatorPod(running('a', -10));
      const [owner] = pod.metadata.ownerReferences;
      const ownerReferences = [{ ...owner, name: owner?.name.replace('operator', 'mesh') }];
      bench.cluster.put('pods', { ...pod, metadata: { ...pod.metadata, ownerReferences } });
      bench.cluster.put('deployments', plain(1, 'mesh'));
      bench.cluster.write(-5, line);
      await bench.start();
      expect(bench.seen.of('workload')[0]?.workload.pickedBecause).toEqual(reasons);
    });
  });

  test('static pods on one node each get their own lease and events', async () => {
    const bench = new Bench();
    const namespace = 'kube-system';
    for (const name of ['scheduler', 'manager']) {
      const annotations = { 'kubernetes.io/config.mirror': `static-${name}` };
      bench.cluster.put('pods', {
        metadata: named(`${name}-cp1`, { namespace, annotations }),
        spec: { nodeName: 'cp1', hostNetwork: true, containers: [{ name, args: ['--leader-elect=true'] }] },
      });
      bench.cluster.put('leases', lease('cp1_7', 0, named(name, { namespace })));
    }
    const killing = event('Killing', 'Pod', 'scheduler-cp1', 'static-scheduler');
    bench.cluster.put('events', { ...killing, metadata: named('e', { namespace }) });
    await bench.start();
    const key = 'kube-system/Pod/scheduler-cp1';
    expect(bench.seen.of('lease', key).map(({ lease }) => lease.name)).toEqual(['scheduler']);
    expect(bench.seen.of('event', key)[0]?.event.about.uid).toBe('uid-scheduler-cp1');
  });
});

test('an event waits for its pod, and events about others are left out', async () => {
  const bench = withOperator();
  const late = 'operator-5d8f7-bbbbb';
  bench.cluster.put('events', event('FailedCreate', 'ReplicaSet', 'operator-5d8f7'));
  bench.cluster.put('events', event('Other', 'ReplicaSet', 'operator-webhook-5d8f7'));
  bench.cluster.put('events', event('Namesake', 'Pod', POD_NAME, 'an-earlier-uid'));
  bench.cluster.put('events', event('Scheduled', 'Pod', late));
  for (let index = 0; index < 1500; index++) bench.cluster.put('events', event(`e${index}`, 'Pod', 'shop'));
  await bench.start();
  bench.cluster.put('pods', operatorPod({}, {}, late));
  await bench.pass(1);
  expect(bench.seen.of('event').map(({ event }) => event.reason)).toEqual(['FailedCreate', 'Scheduled']);
});

test('a change to fields that whyz does not keep is not reported', async () => {
  const bench = withOperator();
  bench.cluster.put('nodes', { metadata: { name: 'node-1', uid: '1' } });
  bench.cluster.put('nodes', { metadata: { name: 'node-2', uid: '2' } });
  await bench.start();
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod(running('a', -10)));
  bench.cluster.put('nodes', { metadata: { name: 'node-1', uid: '1' } });
  await bench.pass(1);
  expect((['workload', 'pod', 'node'] as const).map((type) => bench.seen.of(type).length)).toEqual([1, 1, 1]);
});

test('many nodes share one watch, and still only those with pods are reported', async () => {
  const bench = withOperator();
  for (let index = 0; index < 40; index++) {
    bench.cluster.put('nodes', { metadata: { name: `n${index}`, uid: `n${index}` } });
    const pod = operatorPod({}, {}, `pod-${index}`);
    if (index < 30) bench.cluster.put('pods', { ...pod, spec: { ...pod.spec, nodeName: `n${index}` } });
  }
  await bench.start();
  expect(watchedPaths(bench).filter((path) => path.endsWith('/nodes'))).toHaveLength(1);
  expect(bench.seen.of('node')).toHaveLength(30);
});

test('a node is watched until its last pod has gone', async () => {
  const bench = withOperator();
  const pods = ['a', 'b'].map((name) => {
    const pod = operatorPod({}, {}, name);
    return { ...pod, spec: { ...pod.spec, nodeName: 'shared' } };
  });
  for (const pod of pods) bench.cluster.put('pods', pod);
  await bench.start();
  const watches = () => watchedPaths(bench).filter((path) => path.endsWith('/nodes')).length;
  const counts = [watches()];
  for (const pod of pods) {
    bench.cluster.remove('pods', pod);
    await bench.pass(1);
    counts.push(watches());
  }
  // The operator's first pod is on another node.
  expect(counts).toEqual([2, 2, 1]);
});

describe('leases', () => {
  test('renewals are thinned, and a new holder follows the last renewal of the old one', async () => {
    const bench = withOperator();
    bench.cluster.put('leases', lease(`${POD_NAME}_1`, 0));
    bench.cluster.put('leases', lease('stranger_1', 0, named('unrelated')));
    await bench.start();
    for (const next of [lease(`${POD_NAME}_1`, 1), lease(`${POD_NAME}_1`, 2), lease('stranger_2', 3)]) {
      bench.cluster.put('leases', next);
      await bench.pass(1);
    }
    const renewals = bench.seen.of('lease', KEY).map(({ lease }) => lease.renewedAt);
    expect(renewals).toEqual([0, 2, 3].map((seconds) => Date.parse(at(seconds))));
  });

  test('a lease that the log names is watched in its own namespace', async () => {
    const bench = withOperator();
    bench.cluster.put('leases', lease('stranger_1', 0, named('lock', { namespace: 'locks' })));
    bench.cluster.write(
      -9,
      'I0301 11:59:51.000000 1 le.go:250] attempting to acquire leader lease locks/lock...',
    );
    await bench.start();
    expect(bench.seen.of('lease', KEY)[0]?.lease).toMatchObject({ namespace: 'locks', name: 'lock' });
  });
});

describe('trouble', () => {
  test('a missing permission is named once, hides nothing else, and clears when granted', async () => {
    const bench = withOperator();
    bench.cluster.failures.set('daemonsets', new ApiError('forbidden', 'No.'));
    await bench.start();
    await bench.pass(31);
    const [blind, ...others] = bench.seen.of('blind-spot');
    expect(others).toEqual([]);
    expect(blind?.spot.remedy?.text).toMatch(/^Pass -n/);
    expect(bench.seen.of('surveyed')).toHaveLength(1);
    expect(bench.seen.of('pod')).toHaveLength(1);
    bench.cluster.failures.clear();
    await bench.pass(32);
    expect(bench.seen.of('blind-spot-cleared')).toMatchObject([{ id: blind?.spot.id }]);
  });

  test('a refusal outside the watched namespaces is marked as such, and seldom tried again', async () => {
    const bench = withOperator();
    for (const resource of ['clusterroles', 'events'])
      bench.cluster.failures.set(resource, new ApiError('forbidden', 'No.'));
    await bench.start({ namespaces: [named('any').namespace] });
    await bench.pass(1);
    const spots = bench.seen.of('blind-spot').map(({ spot }) => [spot.resource, spot.outOfScope]);
    expect(Object.fromEntries(spots)).toStrictEqual({ clusterroles: true, events: undefined });

    const cleared = () => bench.seen.of('blind-spot-cleared').map(({ id }) => id.split('@')[0]);
    bench.cluster.failures.clear();
    await bench.pass(590);
    expect(cleared()).toEqual(['events']);
    await bench.pass(15);
    expect(cleared()).toEqual(['events', 'clusterroles']);
  });

  test('an outage is reported once with its cause, and so is its end', async () => {
    const bench = new Bench();
    await bench.start();
    bench.cluster.failures.set('version', new ApiError('network', 'The server refused the connection.'));
    await bench.pass(15);
    bench.cluster.failures.clear();
    await bench.pass(5);
    expect(bench.seen.of('disconnected')).toMatchObject([{ reason: 'The server refused the connection.' }]);
    expect(bench.seen.all.at(-1)?.type).toBe('connected');
  });

  test('stopping leaves no timer and no stream', async () => {
    const bench = withOperator();
    await bench.start();
    expect(bench.cluster.followers()).toHaveLength(1);
    await bench.stop();
    expect([vi.getTimerCount(), bench.cluster.streams.size]).toEqual([0, 0]);
  });
});
