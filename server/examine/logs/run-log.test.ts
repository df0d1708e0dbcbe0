import { expect, test } from 'vitest';
import { ApiError } from '../../cluster/errors';
import { Bench } from '../../collect/testing/bench';
import { at, crashed, operatorDeployment, operatorPod, running } from '../../collect/testing/objects';

function withPod(status: Parameters<typeof operatorPod>[0]) {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod(status));
  return bench;
}

const texts = (bench: Bench, runId: string) => bench.seen.linesOf(runId).map(({ text }) => text);
const filler = (count: number) => Array.from({ length: count }, (_, index) => `${index} ${'x '.repeat(100)}`);

test('a followed log has each line once, across a broken stream, even where lines repeat', async () => {
  const bench = withPod(running('a', -10));
  bench.cluster.write(-9, 'retrying', 'retrying');
  await bench.start();
  bench.cluster.write(-9, 'retrying');
  await bench.pass(1);
  bench.cluster.followers()[0]?.end();
  await bench.pass(0.25);
  bench.cluster.write(-8.5, 'connected');
  await bench.pass(3);
  expect(bench.seen.linesOf('a')).toMatchObject([
    { number: 1, text: 'retrying', at: Date.parse(at(-9)) },
    { number: 2, text: 'retrying' },
    { number: 3, text: 'retrying' },
    { number: 4, text: 'connected' },
  ]);
  expect(bench.seen.of('log').some(({ afterGap }) => afterGap)).toBe(false);
});

test('lines are redacted and cut', async () => {
  const bench = withPod(running('a', -10));
  bench.cluster.write(-9, 'password=hunter2-secret', 'long '.repeat(10_000));
  await bench.start();
  const [secret, long] = texts(bench, 'a');
  expect(secret).not.toContain('hunter2');
  expect(long).toHaveLength(16 * 1024);
});

test('an old steady run is not followed, but caught up with every two minutes', async () => {
  const bench = withPod(running('a', -3600));
  bench.attention = 'steady';
  await bench.start();
  expect(bench.seen.of('log')).toMatchObject([{ lines: [], caughtUp: true }]);
  bench.cluster.write(0, 'later');
  await bench.pass(100);
  expect(texts(bench, 'a')).toEqual([]);
  await bench.pass(25);
  expect(texts(bench, 'a')).toEqual(['later']);
});

test('joining late reads the crashed run first, and each run under its own ID', async () => {
  const bench = withPod({ ...running('b', -10), ...crashed('a', -40, -30) });
  bench.cluster.logs = { previous: [`${at(-31)} panic`], current: [`${at(-9)} starting`] };
  await bench.start();
  expect(bench.cluster.requests.find(({ path }) => path.endsWith('/log'))?.query?.previous).toBe('true');
  expect([texts(bench, 'a'), texts(bench, 'b')]).toEqual([['panic'], ['starting']]);
});

test('on a node whose clock is behind, the next run’s lines do not pass for the end of a crash', async () => {
  const bench = withPod(running('a', -303));
  bench.cluster.failures.set('log', new ApiError('network', 'Not yet.'));
  await bench.start();
  const { lastState } = crashed('a', -303, -300);
  const restarted = operatorPod({ ...running('b', -299), lastState });
  bench.cluster.put('pods', operatorPod({ containerID: 'a', state: lastState }));
  bench.cluster.put('pods', restarted, { silently: true });
  bench.cluster.logs = { previous: [`${at(-300.1)} from a`], current: [`${at(-298.9)} from b`] };
  bench.cluster.failures.clear();
  await bench.pass(2);
  bench.cluster.put('pods', restarted);
  await bench.pass(5);
  expect([texts(bench, 'a'), texts(bench, 'b')]).toEqual([['from a'], ['from b']]);
});

test('nor do they when the crash is the first that is seen of the pod', async () => {
  const { lastState } = crashed('a', -303, -300);
  const bench = withPod({ containerID: 'a', state: lastState });
  bench.cluster.failures.set('log', new ApiError('network', 'Not yet.'));
  await bench.start();
  bench.cluster.put('pods', operatorPod({ ...running('b', -299), lastState }), { silently: true });
  bench.cluster.logs = { previous: [`${at(-300.1)} from a`], current: [`${at(-298.9)} from b`] };
  bench.cluster.failures.clear();
  await bench.pass(2);
  expect(texts(bench, 'a')).toEqual([]);
});

test('a restart that the watch has not shown yet puts no line under the wrong run', async () => {
  const bench = withPod(running('a', -3));
  const restarted = operatorPod({ ...running('b', -2), ...crashed('a', -3, -3) });
  bench.cluster.failures.set('log', new ApiError('network', 'Not yet.'));
  await bench.start();
  bench.cluster.put('pods', restarted, { silently: true });
  bench.cluster.logs = { previous: [`${at(-2.9)} from a`], current: [`${at(-1.9)} from b`] };
  bench.cluster.failures.clear();
  await bench.pass(2);
  expect(texts(bench, 'a')).toEqual([]);
  bench.cluster.put('pods', restarted);
  await bench.pass(5);
  expect([texts(bench, 'a'), texts(bench, 'b')]).toEqual([['from a'], ['from b']]);
});

test('lines from after a run ended are not its own', async () => {
  const bench = withPod(crashed('a', -400, -300));
  bench.cluster.logs.previous = [`${at(-200)} from a later run`];
  await bench.start();
  await bench.pass(10);
  expect(texts(bench, 'a')).toEqual([]);
  expect(bench.seen.lost('log')).toMatchObject([{ why: expect.stringContaining('another run') }]);
});

test('a long log is read at its start and its end, and its middle never turns up later', async () => {
  const bench = withPod(running('a', -10));
  const lines = filler(4000);
  bench.cluster.write(-9.9, ...lines.slice(0, 2000));
  bench.cluster.write(-9.5, ...lines.slice(2000));
  await bench.start();
  bench.cluster.write(0, 'the end');
  await bench.pass(2);
  const read = texts(bench, 'a');
  const head = read.slice(0, -1001);
  expect(head.length).toBeGreaterThan(1000);
  expect(read).toEqual([...lines.slice(0, head.length), ...lines.slice(-1000), 'the end']);
  expect(
    bench.seen
      .of('log')
      .filter(({ afterGap }) => afterGap)
      .map(({ lines }) => lines[0]?.text),
  ).toEqual([lines[3000]]);
});

test('a flooding log is no longer followed, and its end still arrives', async () => {
  const bench = withPod(running('a', -10));
  await bench.start();
  bench.cluster.write(-1, ...filler(3000));
  await bench.pass(1);
  expect(bench.cluster.followers()).toEqual([]);
  bench.cluster.write(1, ...filler(20_000), 'the end');
  await bench.pass(11);
  expect(texts(bench, 'a').at(-1)).toBe('the end');
  expect(texts(bench, 'a').length).toBeLessThan(6000);
});

test("the kubelet's error under status 200 is a lost signal, said once", async () => {
  const bench = withPod(crashed('a', -40, -30));
  bench.cluster.logs.previous = ['unable to retrieve container logs for containerd://a'];
  await bench.start();
  await bench.pass(10);
  expect(bench.seen.of('log')).toEqual([]);
  expect(bench.seen.lost('log')).toMatchObject([{ why: expect.stringContaining('unable to retrieve') }]);
  expect(bench.seen.of('surveyed')).toHaveLength(1);
});

test.each([
  ['with an error', 'failed to create fsnotify watcher: too many open files'],
  ['without a word', ''],
])(
  'a log that the kubelet keeps ending %s is followed ever more rarely, and still read',
  async (_, words) => {
    const bench = withPod(running('a', -10));
    bench.cluster.write(-9, 'starting');
    bench.cluster.endsFollowingWith = words;
    await bench.start();
    await bench.pass(60);
    bench.cluster.write(60, 'later');
    await bench.pass(11);
    expect(bench.cluster.requests.filter(({ query }) => query?.follow).length).toBeLessThanOrEqual(5);
    expect(texts(bench, 'a')).toEqual(['starting', 'later']);
  },
);

test("the kubelet's error is not taken for the end of the process", async () => {
  const bench = withPod(running('a', -10));
  bench.cluster.write(-9, 'starting');
  bench.cluster.endsFollowingWith = 'failed to create fsnotify watcher: too many open files';
  await bench.start();
  bench.cluster.put('pods', operatorPod({ ...running('c', 0), ...crashed('b', -1, 0) }));
  await bench.pass(2);
  expect(bench.seen.lost('log').find(({ run }) => run.id === 'a')?.why).toContain('before the end');
});
