import { expect, onTestFinished, test, vi } from 'vitest';
import { ApiError } from '../cluster/errors';
import { Bench } from './testing/bench';
import { operatorDeployment, operatorPod, running } from './testing/objects';

async function started() {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod(running('a', -10)));
  bench.cluster.write(-9, 'starting');
  await bench.start();
  return bench;
}

const watchesOf = ({ cluster }: Bench, resource: string) =>
  [...cluster.streams]
    .filter(([, { path, query }]) => query?.watch && path.endsWith(resource))
    .map(([stream]) => stream);
const texts = (bench: Bench) => bench.seen.linesOf('a').map(({ text }) => text);

test('a missed bookmark on one watch replaces them all', async () => {
  const bench = await started();
  const before = watchesOf(bench, '');
  watchesOf(bench, '/events')[0].write('{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"9"}}}\n');
  await bench.pass(70);
  expect(before.filter(({ destroyed }) => destroyed)).toEqual([]);
  await bench.pass(10);
  expect(before.filter(({ destroyed }) => !destroyed)).toEqual([]);
  expect(watchesOf(bench, '')).toHaveLength(before.length);
});

test('a log stream that dies unnoticed does not pass for a silent start', async () => {
  const bench = await started();
  const line = bench.cluster.logs.current[0].replace('starting', 'said into a dead stream');
  bench.cluster.logs.current.push(line);
  await bench.pass(15);
  expect(texts(bench)).toEqual(['starting', 'said into a dead stream']);
});

test('after a sleep, the cluster is live again only once the log has caught up', async () => {
  const bench = await started();
  await bench.pass(2);
  const asleepAt = Date.now();
  bench.cluster.logs.current.push(bench.cluster.logs.current[0].replace('starting', 'said meanwhile'));
  const from = bench.seen.all.length;
  vi.setSystemTime(asleepAt + 3_600_000);
  await bench.pass(6);
  const news = bench.seen.all.slice(from).filter((each) => /connected/.test(each.type) || each.lines?.length);
  expect(news.map(({ type }) => type)).toEqual(['disconnected', 'log', 'connected']);
  expect(news[0].since).toBeGreaterThan(asleepAt - 1500);
  expect(news[0].since).toBeLessThanOrEqual(asleepAt);
});

test.each([
  { state: 'asleep or suspended', cpuMs: 20, renewed: true },
  { state: 'too busy to watch', cpuMs: 30_000, renewed: false },
])('a gap that took $cpuMs ms of CPU is called $state', async ({ state, cpuMs, renewed }) => {
  const usage = vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: 0, system: 0 });
  onTestFinished(() => usage.mockRestore());
  const bench = await started();
  await bench.pass(2);
  usage.mockReturnValue({ user: cpuMs * 1000, system: 0 });
  const gap = () => {
    vi.setSystemTime(Date.now() + 30_000);
    return bench.pass(6);
  };
  // The first gap renews the watches in either case.
  await gap();
  const [watch] = watchesOf(bench, '/pods');
  await gap();
  const reason = expect.stringContaining(state);
  expect(bench.seen.of('disconnected')).toMatchObject([{ reason }, { reason }]);
  expect(watch.destroyed).toBe(renewed);
});

test('a watch that stays down after an outage is called stale before the cluster is called live', async () => {
  const bench = await started();
  const refused = new ApiError('network', 'Refused.');
  bench.cluster.failures.set('version', refused).set('pods', refused);
  watchesOf(bench, '/pods')[0].destroy(refused);
  await bench.pass(20);
  expect(bench.seen.of('blind-spot')).toEqual([]);
  bench.cluster.failures.delete('version');
  await bench.pass(15);
  const news = bench.seen.all.filter(
    ({ type, spot }) => /connected/.test(type) || (spot && spot.namespace !== 'kube-system'),
  );
  expect(news.map(({ type }) => type)).toEqual(['connected', 'disconnected', 'blind-spot', 'connected']);
  expect(news[2].spot).toMatchObject({ resource: 'pods', staleSince: expect.any(Number) });
});
