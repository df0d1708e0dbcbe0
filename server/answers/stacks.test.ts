import { expect, test } from 'vitest';
import { parseGoroutines } from '../../lib/parse/go-stack';
import type { ObserveOptions } from '../collect/observe-cluster';
import { Bench } from '../collect/testing/bench';
import { operatorDeployment, operatorPod, POD_NAME, running } from '../collect/testing/objects';
import { condenseStacks } from './goroutines';

const run = { podUid: `uid-${POD_NAME}`, container: 'manager', id: 'a' };
const profile = (count: number) =>
  `goroutine profile: total ${count}\n${count} @ 0x1\n#\t0x1\tmain.feed+0x1\t/src/main.go:9\n`;
const stack = (state: string, ...calls: string[]) =>
  `goroutine 1 [${state}]:\n${calls.map((call) => `${call}(0x1)\n\t/src/main.go:9 +0x1\n`).join('')}\n`;
const FLAGGED = { args: ['--pprof-bind-address=:8082'] };

function hung(container: Parameters<typeof operatorPod>[1], options: Partial<ObserveOptions> = {}) {
  const bench = new Bench();
  const pprof = { total: 2, statuses: [200, 200] };
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod(running('a', -10), container));
  bench.answer = ({ endpoint: { path } }) =>
    path.endsWith('debug=2')
      ? { status: pprof.statuses[1]!, body: stack('chan send', 'main.feed').repeat(2) }
      : { status: pprof.statuses[0]!, body: profile(pprof.total) };
  const start = () => bench.start({ questions: () => [{ type: 'stacks', run }], ...options });
  const dumps = () => bench.podRequests.filter(({ endpoint }) => endpoint.path.includes('goroutine'));
  return { bench, pprof, start, dumps };
}

test('dumps a run once, with wait states, before the initial list ends', async () => {
  const { bench, start, dumps } = hung(FLAGGED);
  await start();
  await bench.pass(5);
  expect(dumps().map(({ endpoint }) => endpoint.path)).toEqual([
    '/debug/pprof/goroutine?debug=1',
    '/debug/pprof/goroutine?debug=2',
  ]);
  expect(bench.seen.all.filter(({ type }) => type === 'stacks' || type === 'surveyed')).toMatchObject([
    { type: 'stacks', run, total: 2, goroutines: [{ state: 'chan send', count: 2 }] },
    { type: 'surveyed' },
  ]);
});

test.each([
  [{ args: ['--profiler-address', 'localhost:6060', '--profiling'] }, 6060, true],
  [{ args: ['--pprof', '--pprof-port=6061', '--pprof-address=localhost'] }, 6061, true],
  [{ ports: [{ name: 'pprof', containerPort: 7000 }] }, 7000, false],
])('finds the port in %j', async (container, port, loopback) => {
  const { bench, start, dumps } = hung(container);
  await start();
  await bench.pass(1);
  expect(dumps()[0]).toMatchObject({ endpoint: { port }, loopback });
});

test('finds the port in the log', async () => {
  const { bench, start, dumps } = hung({});
  bench.cluster.write(-9, '{"level":"info","msg":"starting server","name":"pprof","addr":"[::]:9999"}');
  await start();
  await bench.pass(1);
  expect(dumps()[0]?.endpoint.port).toBe(9999);
});

test.each([
  ['there are too many goroutines', { total: 2001 }, 1],
  ['the full dump fails', { statuses: [200, 500] }, 2],
])('keeps the profile when %s', async (_, change, requests) => {
  const { bench, pprof, start, dumps } = hung(FLAGGED);
  Object.assign(pprof, change);
  await start();
  await bench.pass(3);
  expect(dumps()).toHaveLength(requests);
  expect(bench.seen.of('stacks')).toMatchObject([{ total: pprof.total, goroutines: [{ state: null }] }]);
});

test('retries while it has nothing, ever more slowly, and says why once', async () => {
  const { bench, pprof, start, dumps } = hung(FLAGGED);
  pprof.statuses[0] = 404;
  await start();
  await bench.pass(20);
  expect(dumps()).toHaveLength(5);
  expect(bench.seen.lost('pprof')).toMatchObject([{ why: ':8082/debug/pprof/goroutine answered 404.' }]);
  pprof.statuses[0] = 200;
  await bench.pass(20);
  expect(bench.seen.of('stacks')).toHaveLength(1);
});

test.each([
  [FLAGGED, { stacks: false }, /--no-stacks/],
  [{ args: ['--pprof-bind-address=0'] }, {}, /No pprof port/],
])('sends nothing with %j and %j', async (container, options, why) => {
  const { bench, start, dumps } = hung(container, options);
  await start();
  await bench.pass(3);
  expect(dumps()).toEqual([]);
  expect(bench.seen.lost('pprof')).toMatchObject([{ why: expect.stringMatching(why), remedy: {} }]);
});

test('a deep blocked send survives a crowd of other stacks', () => {
  const crowd = Array.from({ length: 80 }, (_, index) => stack('select', `main.idle${index}`));
  const deep = stack('chan send, 3 minutes', ...Array<string>(40).fill('net/http.call'), 'main.feed');
  const kept = condenseStacks(
    parseGoroutines([stack('IO wait', 'net.read'), ...crowd, deep].join('').split('\n')),
  );
  expect(kept).toHaveLength(50);
  expect(kept[0]).toMatchObject({ state: 'chan send', waitMinutes: 3 });
  expect(kept[0]?.frames.slice(29)).toMatchObject([{ function: 'main.feed' }]);
  expect(kept.map(({ state }) => state)).not.toContain('IO wait');
});
