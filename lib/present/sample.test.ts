import { describe, expect, test } from 'vitest';
import { pastRunsKept } from '../model/retention';
import { goPanic, sourceStarted, workersStarted } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';
import type { FakePod } from '../testing/fake-pod';
import { allRights } from '../view/rights';
import { crowd } from './cluster-model';

/** Pods of which only the status is known, as before anything examines them. */
function fleet(size: number) {
  const fake = new FakeCluster({ kind: 'DaemonSet', desired: size, ready: size });
  const pods = Array.from({ length: size }, (_, index) => {
    const zone = index < 100 ? 'a' : index < 300 ? 'b' : 'c';
    const unset = { ready: null, architecture: null, kernel: null, kubeletVersion: null };
    const pod = fake.pod(`agent-${index}`, {}, { node: `node-${index}` });
    fake.observe({ type: 'node', node: { name: `node-${index}`, zone, ...unset } });
    const state = { kind: 'running', runId: pod.run.id, startedAt: fake.now } as const;
    return pod.change({ state, ready: true });
  });
  const sampled = (opened: string[] = []) => {
    const sample = fake.model.sample(fake.key, opened);
    return pods.filter(({ run }) => sample?.has(run.podUid) ?? true);
  };
  const groups = () => fake.detail().groups.map(({ label, count, examined }) => [label, count, examined]);
  fake.wait(60);
  return { fake, pods, sampled, groups };
}

const crash = (pods: FakePod[]) => pods.forEach((pod) => pod.die(2));

test('up to 100 pods are all examined', () => {
  const { fake } = fleet(100);
  expect(fake.model.sample(fake.key, [])).toBeNull();
  expect(fake.entry().sample).toBeUndefined();
});

describe('of a controller with more pods', () => {
  test('the one that fails is examined, wherever it is in the list', () => {
    const { fake, pods, sampled, groups } = fleet(1000);
    crash(pods.slice(-1));
    expect(sampled()).toHaveLength(100);
    expect(sampled()).toContain(pods.at(-1));
    pods.at(-1)!.log(goPanic('boom'));
    expect(fake.entry()).toMatchObject({ cause: { id: 'panic' }, sample: { examined: 100, pods: 1000 } });
    expect(groups()).toEqual([
      ['Panic', 1, true],
      ['Healthy', 99, true],
      ['Ready', 900, false],
    ]);
  });

  test('a rare failure is not crowded out by a common one, and no cause is guessed for the rest', () => {
    const { fake, pods, sampled, groups } = fleet(1000);
    crash(pods.slice(0, 400));
    pods.at(-1)!.die(137, 'OOMKilled');
    for (const pod of sampled().filter((each) => pods.indexOf(each) < 400)) pod.log(goPanic('boom'));
    expect(groups()).toEqual([
      ['Panic', 46, true],
      ['Out of memory', 1, true],
      ['Exited with code 2', 354, false],
      ['Healthy', 53, true],
      ['Ready', 546, false],
    ]);
    expect(fake.detail().groups[2]?.pods).toHaveLength(200);
  });

  test('a trait is claimed only if the unexamined pods that fail alike have it too', () => {
    const traits = (from: number, to: number) => {
      const { fake, pods } = fleet(1000);
      crash(pods.slice(from, to));
      return fake.wait(15).detail().groups[0]?.inCommon;
    };
    expect(traits(100, 300)).toEqual([{ trait: 'zone', value: 'b' }]);
    expect(traits(0, 300)).toEqual([]);
  });

  test('pods that still fail are seen when those examined have recovered', () => {
    const { fake, pods, sampled } = fleet(300);
    crash(pods);
    for (const pod of sampled()) pod.log(goPanic('boom')).start().ready();
    expect(fake.wait(200).entry().verdict).toBe('failing');
  });

  test('the lease holder and a pod that someone opens are examined', () => {
    const { fake, pods, sampled } = fleet(300);
    const [leader, opened] = [pods[250]!, pods[251]!];
    expect(sampled().filter((pod) => pod === leader || pod === opened)).toEqual([]);
    fake.lease('agent-250_1234');
    expect(sampled([opened.run.id])).toEqual(expect.arrayContaining([leader, opened]));
    expect(fake.detail(opened.run.id).focus?.pod).toBe('agent-251');
  });

  test('an examined pod keeps its place', () => {
    const { pods, sampled } = fleet(300);
    crash(pods.slice(200));
    const first = sampled().filter((pod) => pods.indexOf(pod) >= 200);
    for (const pod of first) pod.log(goPanic('boom'));
    crash(pods.slice(100, 200));
    expect(sampled()).toEqual(expect.arrayContaining(first));
  });

  test('evidence does not add up while every pod passes through the sample', () => {
    const { fake, pods } = fleet(1000);
    for (const pod of pods) pod.log(sourceStarted('Pod'), workersStarted());
    const withLogs = pods.filter(({ run }) => fake.model.log(fake.key, run.id).length > 0);
    expect(withLogs.length).toBeGreaterThanOrEqual(100);
    expect(withLogs.length).toBeLessThan(300);
  });

  test('past runs are bounded over all of its pods, and a deleted pod goes with its last', () => {
    const { fake, sampled } = fleet(1000);
    for (const pod of sampled()) pod.log(goPanic('boom')).exit(2);
    for (const { run } of sampled())
      fake.observe({ type: 'pod-gone', controller: fake.key, podUid: run.podUid });
    const { pods, attempts } = fake.detail();
    const gone = pods.filter((pod) => pod.gone).map(({ name }) => name);
    expect(gone).toHaveLength(pastRunsKept);
    expect(attempts.filter(({ pod }) => gone.includes(pod))).toHaveLength(pastRunsKept);
  });

  test('the deletion of pods that were never examined pushes no evidence out', () => {
    const { fake, pods } = fleet(1000);
    const early = [pods[0]!, pods[1]!];
    for (const pod of early) pod.log(goPanic('boom')).exit(2);
    for (const { run } of pods.slice(0, 500))
      fake.observe({ type: 'pod-gone', controller: fake.key, podUid: run.podUid });
    const panics = fake.detail().attempts.filter(({ cause }) => cause?.id === 'panic');
    expect(panics.map(({ pod }) => pod)).toEqual(['agent-0', 'agent-1']);
  });
});

describe('a controller with thousands of pods', () => {
  test('is read again after a moment, and not for each change', () => {
    const { fake, pods } = fleet(crowd.pods);
    const before = fake.entry();
    crash(pods.slice(0, 1));
    expect(fake.entry()).toBe(before);
    fake.wait(crowd.refreshMs / 1000);
    expect(fake.detail().groups[0]).toMatchObject({ count: 1, pods: [{ name: 'agent-0' }] });
  });

  test('is not read again for each of its nodes, and shows their news after a moment', () => {
    const { fake } = fleet(crowd.pods);
    const before = fake.entry();
    const unset = { zone: null, architecture: null, kernel: null, kubeletVersion: null };
    const ready = { type: 'Ready', status: 'Unknown', reason: null, message: null, changedAt: null };
    fake.observe({ type: 'node', node: { name: 'node-0', ready, ...unset } });
    expect(fake.entry()).toBe(before);
    expect(fake.wait(crowd.refreshMs / 1000).entry().verdict).toBe('unknown');
  });

  test('shows an outage at once', () => {
    const { fake } = fleet(crowd.pods);
    expect(fake.entry().verdict).toBe('healthy');
    fake.observe({ type: 'disconnected', cluster: 'test', reason: 'Refused.' });
    expect(fake.entry().verdict).toBe('unknown');
  });

  test('can be restricted between two readings, when a pod that was read has gone', () => {
    const { fake, pods } = fleet(crowd.pods + 1);
    fake.entry();
    fake.observe({ type: 'pod-gone', controller: fake.key, podUid: pods[0]!.run.podUid });
    const [entry] = fake.model.entries(fake.now, { ...allRights, everywhere: 'pods' });
    expect(entry?.sample?.pods).toBe(crowd.pods);
  });
});
