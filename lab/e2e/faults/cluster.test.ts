import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { connectLab } from '../../cluster/lab';
import { CLOCK_LABEL, labNode } from '../../cluster/nodes';
import { until } from '../../cluster/wait';
import { startWhyz } from '../whyz';
import { refuse, watchOf } from './proxy';
import { FIRST_LINE, LAST_LINE, Puppet } from './puppet';
import { clusterAccess, detailWhen, expectAllAccountedFor, podAccess, setStage, sourceWhen } from './stage';
import { logOf, Viewer } from './viewer';

const lab = connectLab();
vi.setConfig({ maxConcurrency: 8 });

test.concurrent('a pod is recreated under the same name, in plain sight and unwatched', async (context) => {
  const stage = await setStage(context, 'fault-reborn');
  const { puppet, proxy } = stage;
  await puppet.crash();
  await expectAllAccountedFor(stage);
  await puppet.recreate();
  await expectAllAccountedFor(stage);

  // Only a list tells of this one, and the old pod's log requests now reach the new pod.
  proxy.rule = (exchange) =>
    exchange.resource === 'pods' &&
    exchange.query.has('labelSelector') &&
    refuse(exchange, 500, 'InternalError');
  proxy.cut(watchOf('pods'));
  await puppet.recreate();
  await puppet.order('echo only the third pod says this');
  await puppet.crash();
  proxy.rule = () => false;
  await expectAllAccountedFor(stage);
  const { pods } = await stage.whyz.detail(puppet.key);
  expect(pods.map(({ name, gone }) => [name, gone])).toEqual(
    [true, true, false].map((gone) => ['puppet-0', gone]),
  );
  expect((await logOf(stage.whyz, puppet.key, puppet.runs[2])).map(({ text }) => text)).toEqual([FIRST_LINE]);
});

test.concurrent('a namespace with a controller appears later', async ({ onTestFinished }) => {
  const [home, puppet] = ['fault-early', new Puppet('fault-later')];
  await lab.apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: home } },
    ...clusterAccess(home),
  ]);
  // It may read no other test's pods.
  const flags = ['--kubeconfig', await lab.kubeconfigFor(home, 'whyz'), '--reach', 'proxy'];
  const both = await Promise.all([startWhyz(flags), startWhyz([...flags, '-n', puppet.namespace])]);
  onTestFinished(() => Promise.all([...both.map((whyz) => whyz.stop()), puppet.remove()]));
  for (const whyz of both) {
    await sourceWhen(whyz, ({ surveyed }) => surveyed);
    expect(await whyz.detail(puppet.key)).toBeNull();
  }

  await puppet.install(podAccess(home, puppet.namespace));
  await puppet.crash();
  for (const whyz of both) await expectAllAccountedFor({ whyz, puppet });
});

test.concurrent.for([
  ['ahead', 300_000],
  ['behind', -300_000],
] as const)('a node whose clock is five minutes %s', async ([way, offsetMs], context) => {
  const name = `fault-clock-${way}`;
  // The taint keeps other tests' pods away.
  const node = {
    ...labNode(name, { [CLOCK_LABEL]: `${way}-5m` }),
    spec: { taints: [{ key: name, effect: 'NoSchedule' }] },
  };
  await lab.apply([node]);
  context.onTestFinished(() => lab.remove([node]));
  const began = Date.now();
  const stage = await setStage(context, name, { node: name });
  const { puppet, whyz, viewer } = stage;
  await puppet.lead(offsetMs);
  const led = await detailWhen(stage, ({ verdict, leases }) => verdict === 'healthy' && leases.length > 0);
  expect(viewer.findings).toEqual([]);
  expect(led.skewedNodes).toEqual([{ node: name, offsetMs: expect.closeTo(offsetMs, -4.3) }]);

  // The log is taken up again by the node's own time.
  await until('a followed log', () => stage.proxy.seen.some(({ query }) => query.has('follow')));
  stage.proxy.cut(() => true);
  await puppet.crash();
  await expectAllAccountedFor(stage);
  const { attempts, phases, crashes, leases } = await whyz.detail(puppet.key);
  const times = [
    ...[...attempts, ...phases].flatMap(({ startedAt, endedAt }) => [startedAt, endedAt ?? startedAt]),
    ...[...crashes, ...(await logOf(whyz, puppet.key, puppet.runs[0]))].map(({ at }) => at),
    leases[0].renewedAt,
  ];
  // The offset is known only to within the time that the node's status took to arrive.
  expect(Math.min(...times)).toBeGreaterThan(began - 10_000);
  expect(Math.max(...times)).toBeLessThan(Date.now() + 10_000);
  expect(crashes).toHaveLength(1);
});

const chatter = (from: number, to: number) =>
  `seq -f 'line %.0f of the chatter that fills this log to its very brim' ${from} ${to}`;

test.concurrent('a log floods, and the crash at its end is still explained', async (context) => {
  const stage = await setStage(context, 'fault-flood');
  const { puppet, proxy, whyz } = stage;
  await puppet.order(chatter(1, 40_000));
  await puppet.crash();
  await expectAllAccountedFor(stage);
  const log = await logOf(whyz, puppet.key, puppet.runs[0]);
  expect(log.at(-2).text).toMatch(/^line 40000 /);
  expect(log.at(-1).number).toBeLessThan(40_000);
  expect(proxy.seen.some(({ query }) => query.has('tailLines'))).toBe(true);
});

test.concurrent('a log rotates while it cannot be read', async (context) => {
  const stage = await setStage(context, 'fault-rotated', { annotations: { 'lab.whyz/log-bytes': '2000' } });
  const { puppet, proxy, whyz } = stage;
  await puppet.order(chatter(1, 10));
  await until('the first lines', async () => (await logOf(whyz, puppet.key, puppet.runs[0])).length === 11);
  proxy.rule = (exchange) => exchange.resource === 'log' && refuse(exchange, 502, 'BadGateway');
  proxy.cut(({ resource }) => resource === 'log' || resource === 'events');
  await puppet.order(chatter(11, 100));
  await puppet.crash();
  const left = (await lab.kubectl(['logs', '-n', puppet.namespace, 'puppet-0', '--previous']))
    .trimEnd()
    .split('\n');
  expect(left).not.toContain(FIRST_LINE);

  proxy.rule = () => false;
  await expectAllAccountedFor(stage);
  const texts = (await logOf(whyz, puppet.key, puppet.runs[0])).map(({ text }) => text);
  expect(texts.slice(11)).toEqual(left);
  expect(texts.at(-1)).toBe(LAST_LINE);
});

test.concurrent('a browser stops reading, holds nobody up, and starts afresh', async (context) => {
  const stage = await setStage(context, 'fault-unread');
  const { puppet, whyz, viewer } = stage;
  await puppet.order(`seq -f "%.0f $(printf %01000d 0)" 1 300`);
  await until('a long log', async () => (await logOf(whyz, puppet.key, puppet.runs[0])).length > 250);
  const stalled = await Viewer.of(whyz);
  await until('its snapshot', () => stalled.messages.length > 0);
  stalled.socket.pause();
  // Each time it is owed the whole log, 600 kB, until that is more than the kernel's buffers hold.
  for (let round = 0; round < 30; round++) {
    stalled.send({ type: 'open', key: puppet.key, attempt: puppet.runs[0] });
    await sleep(600);
  }
  await puppet.crash();
  await until('the other viewer to hear of it', () => viewer.entries.at(-1)?.examined === 1);

  stalled.socket.resume();
  await until('it to catch up', () => stalled.entries.at(-1)?.examined === 1);
  expect(stalled.messages.filter(({ type }) => type === 'snapshot').length).toBeGreaterThan(1);
  await until('the end of the log', () => stalled.log.at(-1)?.text === LAST_LINE);
  await expectAllAccountedFor(stage);
});
