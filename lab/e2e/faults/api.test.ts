import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { connectLab } from '../../cluster/lab';
import { labPath } from '../../cluster/layout';
import { until } from '../../cluster/wait';
import { endingAt } from '../sign-in/jwt';
import { runWhyz } from '../whyz';
import { breakOff, refuse, statusOf, watchOf, type Exchange } from './proxy';
import { LEASE_SECONDS } from './puppet';
import { detailWhen, expectAllAccountedFor, podAccess, setStage, sourceWhen, staleSpot } from './stage';

const lab = connectLab();
vi.setConfig({ maxConcurrency: 8 });

/** Static pods have a watch of their own. */
const forPuppet = ({ resource, query }: Exchange) =>
  resource === 'pods' && query.get('labelSelector') === 'app=puppet';
const puppetWatch = (exchange: Exchange) => exchange.isWatch && forPuppet(exchange);

test.concurrent('watches that go silent without closing are replaced', async (context) => {
  const stage = await setStage(context, 'fault-silent');
  const { puppet, proxy, viewer } = stage;
  await puppet.lead();
  await detailWhen(stage, ({ leases }) => leases.length > 0);

  proxy.silence(watchOf('leases'));
  const wouldLapseAt = Date.now() + (2 * LEASE_SECONDS + 8) * 1000;
  await detailWhen(stage, ({ leases }) => leases[0].renewedAt > wouldLapseAt);
  expect(viewer.findings).toEqual([]);

  proxy.silence(watchOf('pods'));
  await puppet.crash();
  await expectAllAccountedFor(stage);
});

test.concurrent('410 as a status, inside a stream and between pages', async (context) => {
  const stage = await setStage(context, 'fault-gone');
  const { puppet, proxy } = stage;
  // A second pod under the selector, which never runs, makes a second page.
  const metadata = { namespace: puppet.namespace, name: 'a-stranger', labels: { app: 'puppet' } };
  const spec = { schedulerName: 'none', containers: [{ name: 'main', image: 'sh' }] };
  await lab.apply([{ apiVersion: 'v1', kind: 'Pod', metadata, spec }]);
  const lists = () => proxy.seen.filter((exchange) => forPuppet(exchange) && !exchange.isWatch).length;
  const expire = (exchange: Exchange) => refuse(exchange, 410, 'Expired');
  const expireInStream = ({ response }: Exchange) =>
    Boolean(response.end(`${JSON.stringify({ type: 'ERROR', object: statusOf(410, 'Expired') })}\n`));

  for (const place of ['status', 'stream', 'page']) {
    await until('a watch', () => proxy.silence(puppetWatch));
    // Its replacements hang, so that only a list can bring the crash.
    proxy.rule = puppetWatch;
    await puppet.crash();
    const before = lists();
    let [watches, laterPages] = [0, 0];
    proxy.rule = (exchange) => {
      if (!forPuppet(exchange)) return false;
      if (exchange.isWatch)
        return watches++ === 0 && (place === 'stream' ? expireInStream : expire)(exchange);
      if (place !== 'page') return false;
      exchange.query.set('limit', '1');
      exchange.query.delete('resourceVersion');
      return exchange.query.has('continue') && laterPages++ === 0 && expire(exchange);
    };
    for (const { response } of proxy.seen.filter(puppetWatch)) breakOff(response);

    await expectAllAccountedFor(stage);
    expect(lists() - before).toBe(place === 'page' ? 4 : 1);
  }
});

test.concurrent('429 is waited out, and `status` and `wait` give no verdict meanwhile', async (context) => {
  const stage = await setStage(context, 'fault-throttled');
  const { puppet, proxy, whyz, flags } = stage;
  await detailWhen(stage, ({ verdict }) => verdict === 'healthy');
  const busy = (exchange: Exchange, seconds: string) =>
    refuse(exchange, 429, 'TooManyRequests', { 'retry-after': seconds });

  const before = proxy.seen.length;
  proxy.rule = (exchange) => watchOf('pods')(exchange) && busy(exchange, '11');
  proxy.cut(watchOf('pods'));
  await sourceWhen(whyz, (source) => staleSpot(source, 'pods'));
  const tries = () => proxy.seen.slice(before).filter(puppetWatch);
  await until('a second try', () => tries().length > 1);
  expect(tries()[1].at - tries()[0].at).toBeGreaterThanOrEqual(10_900);

  const waited = runWhyz(['wait', 'statefulset/puppet', '--hold', '5s', '--timeout', '15s', ...flags]);
  expect(await waited).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Waiting for current data'),
  });
  proxy.rule = (exchange) => exchange.resource === 'pods' && busy(exchange, '0');
  const [status] = await Promise.all([runWhyz(['status', ...flags]), puppet.crash()]);
  expect(status).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot read pods') });

  proxy.rule = () => false;
  await expectAllAccountedFor(stage);
});

test.concurrent('a token expires, and a new one is picked up', async (context) => {
  const [namespace, tokenFile] = ['fault-token', labPath('fault-token.token')];
  const user = async () => {
    writeFileSync(tokenFile, await lab.token(namespace, 'whyz'));
    return { tokenFile };
  };
  const stage = await setStage(context, namespace, { user });
  // The proxy ages the token, so that the API server finds it expired when the test is ready for that.
  const token = readFileSync(tokenFile, 'utf8');
  const expired = endingAt(token, Date.now() - 600_000);
  stage.proxy.rule = ({ headers }) => {
    headers.authorization = headers.authorization?.replace(token, expired);
    return false;
  };
  const { error, staleSince } = await sourceWhen(stage.whyz, ({ error }) => error?.includes('401'));
  expect(error).toContain('rejected the credentials');
  expect(staleSince).toBeLessThan(Date.now());
  stage.proxy.cut(() => true);
  await stage.puppet.crash();
  expect(await stage.whyz.detail(stage.puppet.key)).toMatchObject({ verdict: 'unknown', restarts: 0 });

  writeFileSync(tokenFile, await lab.token(namespace, 'whyz'));
  await expectAllAccountedFor(stage);
});

test.concurrent('a permission is revoked and restored', async (context) => {
  const stage = await setStage(context, 'fault-revoked');
  const { puppet, proxy, whyz } = stage;
  const { namespace } = puppet;
  await lab.remove(podAccess(namespace));
  const asWhyz = ['-n', namespace, `--as=system:serviceaccount:${namespace}:whyz`];
  await until('the refusal', () => lab.kubectl(['get', 'pods', ...asWhyz]).then(() => false, Boolean));
  // The API server checks a request only when it begins.
  const cutAt = Date.now();
  proxy.cut(({ resource }) => resource === 'pods' || resource === 'log');

  const source = await sourceWhen(whyz, (source) => staleSpot(source, 'pods')?.remedy);
  const spot = staleSpot(source, 'pods');
  expect(spot.problem).toBe(`whyz may not list and watch pods in ${namespace}`);
  expect(spot.staleSince).toBeGreaterThanOrEqual(cutAt);
  await puppet.crash();
  // Several watches share the spot, and each is cut at a moment of its own.
  const { verdict, staleSince } = await whyz.detail(puppet.key);
  expect(verdict).toBe('unknown');
  expect(Math.abs(staleSince - spot.staleSince)).toBeLessThan(3000);

  await lab.apply(podAccess(namespace));
  await expectAllAccountedFor(stage);
  await sourceWhen(whyz, ({ blindSpots }) => blindSpots.length === 0);
});

test.concurrent('a lease that cannot be watched is stale, and has not lapsed', async (context) => {
  const stage = await setStage(context, 'fault-lease');
  const { puppet, proxy, whyz, viewer } = stage;
  await puppet.lead();
  await detailWhen(stage, ({ leases }) => leases.length > 0);
  proxy.rule = (exchange) => exchange.resource === 'leases' && refuse(exchange, 500, 'InternalError');
  proxy.cut(watchOf('leases'));
  await sourceWhen(whyz, (source) => staleSpot(source, 'leases'));
  await sleep((2 * LEASE_SECONDS + 5) * 1000);

  proxy.rule = () => false;
  await expectAllAccountedFor(stage);
  expect(viewer.findings).toEqual([]);
  puppet.stopRenewing();
  await detailWhen(stage, ({ warnings }) => warnings[0]?.id === 'no-leader');
});
