import { describe, expect, test } from 'vitest';
import { CROWDED_EVENTS, SNAPSHOT_MS } from './limits';
import { Bench } from './testing/bench';
import { crashed, named, operatorDeployment, operatorPod, POD_NAME, running } from './testing/objects';

function withOperator(status = {}) {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod({ ...running('a', -10), ready: true, ...status }));
  return bench;
}

const streams = ({ cluster }: Bench) => [...cluster.streams.values()];

test('a few pods are first listed from the cache, and after an expiry from storage', async () => {
  const bench = withOperator();
  await bench.start();
  const path = '/api/v1/namespaces/db/pods';
  for (const [stream, request] of bench.cluster.streams)
    if (request.path === path) stream.write(`${JSON.stringify({ type: 'ERROR', object: { code: 410 } })}\n`);
  await bench.pass(5);
  const lists = bench.cluster.requests.filter((request) => request.path === path && request.query?.limit);
  expect(lists.map(({ query }) => query?.resourceVersion)).toEqual(['0', undefined]);
});

describe('a one-off initial list', () => {
  test('reads the log, and neither watches nor follows', async () => {
    const bench = withOperator();
    bench.cluster.write(-9, 'Starting workers');
    await bench.start({ oneOff: true });
    expect(bench.seen.of('surveyed')).toHaveLength(1);
    expect(bench.seen.of('log')[0]?.lines[0]?.text).toBe('Starting workers');
    expect(streams(bench)).toEqual([]);
  });

  test('watches pods that may restart', async () => {
    const bench = withOperator(crashed('before', -60, -30));
    await bench.start({ oneOff: true });
    expect(streams(bench).map(({ path }) => path)).toEqual(['/api/v1/namespaces/db/pods']);
  });

  test('that drags on watches everything, so that nothing in it is old', async () => {
    const bench = withOperator();
    await bench.start({ oneOff: true });
    await bench.pass(SNAPSHOT_MS / 1000);
    expect(streams(bench).map(({ path }) => path)).toContain(
      '/apis/coordination.k8s.io/v1/namespaces/db/leases',
    );
  });
});

describe('in a crowded namespace', () => {
  const event = (name: string, kind: string, about: string) => ({
    metadata: named(name),
    involvedObject: { kind, name: about, uid: `uid-${about}` },
    reason: name,
  });
  const selectors = (bench: Bench) =>
    streams(bench)
      .filter(({ path }) => path.endsWith('/events'))
      .map(({ query }) => query?.fieldSelector);

  async function crowded() {
    const bench = withOperator();
    for (let index = 0; index < 1200; index++) bench.cluster.put('events', event(`e${index}`, 'Pod', 'shop'));
    bench.cluster.put('events', event('BackOff', 'Pod', POD_NAME));
    bench.cluster.put('events', event('FailedCreate', 'ReplicaSet', 'operator-5d8f7'));
    await bench.start();
    return bench;
  }

  test('the events of other pods are not watched, and none of its own is missed', async () => {
    const bench = await crowded();
    expect(selectors(bench)).toEqual([
      'involvedObject.kind!=Pod',
      `involvedObject.kind=Pod,involvedObject.name=${POD_NAME}`,
    ]);
    const late = 'operator-5d8f7-zzzzz';
    bench.cluster.put('events', event('Scheduled', 'Pod', late));
    bench.cluster.put('pods', operatorPod({}, {}, late));
    await bench.pass(1);
    const reasons = bench.seen.of('event').map(({ event }) => event.reason);
    expect(reasons.sort()).toEqual(['BackOff', 'FailedCreate', 'Scheduled']);
  });

  test('many pods share one watch, until they are few again', async () => {
    const bench = await crowded();
    const pods = Array.from({ length: CROWDED_EVENTS.maxPods }, (_, index) =>
      operatorPod({}, {}, `operator-5d8f7-${index}`),
    );
    for (const pod of pods) bench.cluster.put('pods', pod);
    await bench.pass(1);
    expect(selectors(bench)).toEqual([undefined]);
    for (const pod of pods) bench.cluster.remove('pods', pod);
    await bench.pass(1);
    expect(selectors(bench)).toHaveLength(2);
  });
});
