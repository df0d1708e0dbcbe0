import { mkdtempSync, rmSync } from 'node:fs';
import type { RequestOptions } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { controllerKey } from '../../../lib/observations/key';
import { closeCodes } from '../../../lib/stream/messages';
import type { ControllerDetail } from '../../../lib/view/detail';
import { bearer, call, listenTo, type Listener } from '../../../server/testing/http-client';
import { connectLab } from '../../cluster/lab';
import { until } from '../../cluster/wait';
import { grant, serviceAccount } from '../../scenarios/builders/access';
import { scenarioOf } from '../../scenarios/builders/scenario';
import { startWhyz, type RunningWhyz } from '../whyz';
import { endingAt } from './jwt';
import { outsider, tenant, viewer } from './tenants';

const lab = connectLab();
const home = 'rights-people';
const teamOf = (word: string, logged: string) => {
  const scenario = tenant(`rights-${word}`, `${word}-operator`, logged);
  return { word, logged, scenario, namespace: scenario.namespace, key: controllerKey(scenario), stored: '' };
};
type Team = ReturnType<typeof teamOf>;
const [amber, birch] = [teamOf('amber', 'ledger is upside down'), teamOf('birch', 'compass points west')];
const teams = [amber, birch];
const scraper = { namespace: home, name: 'scraper' };
const people = scenarioOf({ namespace: home, name: 'people' }, [
  ...['ann', 'loses-all', 'loses-logs', 'deleted'].flatMap((name) =>
    viewer(home, name, amber.namespace, 'logs'),
  ),
  ...viewer(home, 'bob', birch.namespace, 'logs'),
  ...viewer(home, 'lister', amber.namespace, 'pods'),
  serviceAccount({ namespace: home, name: 'stranger' }),
  serviceAccount(scraper),
  ...grant(scraper, 'metrics', [{ nonResourceURLs: ['/metrics'], verbs: ['get'] }]),
  ...outsider('User', 'oidc:ann', amber.namespace),
  ...outsider('Group', 'oidc:birch-team', birch.namespace),
]);
const dataDir = mkdtempSync(join(tmpdir(), 'whyz-rights-'));
const cluster = ['--kubeconfig', lab.kubeconfig, ...teams.map(({ namespace }) => `--namespace=${namespace}`)];
const as = async (name: string) => ({ headers: bearer(await lab.token(home, name)) });
const aMinute = 60_000;

let whyz: RunningWhyz;

async function serve(...flags: string[]) {
  const running = await startWhyz([...cluster, ...flags]);
  await until('the initial list', async () => (await call(`${running.url}/readyz`)).status === 200);
  return running;
}

/** The first pod of each team crashes and is deleted, so that only the history knows of it. */
beforeAll(async () => {
  await Promise.all(teams.map(({ scenario }) => scenario.install(lab)));
  const [earlier] = await Promise.all([serve('--data-dir', dataDir), people.install(lab)]);
  for (const team of teams) {
    team.stored = await until('a crash', async () => {
      const attempts = (await earlier.detail(team.key))?.attempts;
      return attempts?.find(({ cause }) => cause?.summary.includes(team.logged))?.id;
    });
  }
  await earlier.stop();
  await Promise.all(teams.map(({ namespace }) => lab.kubectl(['delete', 'pods', '--all', '-n', namespace])));
  whyz = await serve('--data-dir', dataDir, '--auth', 'kubernetes', '--host', '0.0.0.0');
  whyz.url = whyz.url.replace('0.0.0.0', '127.0.0.1');
});

afterAll(async () => {
  await Promise.all([whyz.stop(), people.remove(lab), ...teams.map(({ scenario }) => scenario.remove(lab))]);
  rmSync(dataDir, { recursive: true });
});

async function open({ socket, messages }: Listener, key: string, attempt: string | null) {
  const from = messages.length;
  socket.send(JSON.stringify({ type: 'open', key, attempt }));
  await until('the detail', () => messages.slice(from).some((it) => it.type === 'detail' && it.key === key));
}

/** All that whyz will tell someone about these teams, by the way that it was asked. */
async function everythingFor(options: RequestOptions, team: Team, url = whyz.url) {
  const get = async (path: string) => (await call(url + path, options)).body;
  const stream = await listenTo(url, options);
  for (const attempt of [null, team.stored]) await open(stream, team.key, attempt);
  stream.socket.close();
  await stream.closed;
  return {
    list: await get('/api/controllers'),
    detail: await get(`/api/controllers/${team.key}`),
    export: await get('/api/export'),
    exportOfOne: await get(`/api/export?controller=${team.key}`),
    // The stream repeats the key that it was asked for.
    stream: JSON.stringify(stream.messages.filter((it) => it.type !== 'detail' || it.detail !== null)),
  };
}

const ways = ['list', 'detail', 'export', 'exportOfOne', 'stream'];
const waysThatShow = (answers: Record<string, string>, text: string) =>
  Object.keys(answers).filter((way) => answers[way]?.includes(text));

async function expectOnly(own: Team, other: Team, options: RequestOptions, url = whyz.url) {
  await until('their own data on every route', async () => {
    expect(waysThatShow(await everythingFor(options, own, url), own.logged)).toEqual(ways);
    return true;
  });
  const answers = await everythingFor(options, other, url);
  for (const text of [other.word, other.logged, other.stored])
    expect(waysThatShow(answers, text)).toEqual([]);
}

describe.concurrent('with tokens', () => {
  test.for([
    ['ann', amber, birch],
    ['bob', birch, amber],
  ] as const)(
    '%s gets their own data and history, and nothing of the other team',
    async ([name, own, other]) => {
      const options = await as(name);
      await expectOnly(own, other, options);
      const detail = JSON.parse(
        (await call(`${whyz.url}/api/controllers/${own.key}`, options)).body,
      ) as ControllerDetail;
      const stored = detail.attempts.find(({ id }) => id === own.stored);
      expect(stored?.cause?.summary).toContain(own.logged);
      expect(detail.pods.find(({ name }) => name === stored?.pod)?.gone).toBe(true);
    },
  );

  test('someone who may list pods gets the cause, but no word of a log', async () => {
    const options = await as('lister');
    const answers = await until('the cause', async () => {
      const all = await everythingFor(options, amber);
      return all.list.includes('"id":"panic"') && all;
    });
    expect(waysThatShow(answers, 'amber-operator')).toEqual(ways);
    expect(answers.detail).toContain(amber.stored);
    for (const text of ['upside', birch.word]) expect(waysThatShow(answers, text)).toEqual([]);
  });

  test('a missing right gets one 403, whether or not the controller exists', async () => {
    const options = await as('stranger');
    const paths = [amber.key, `${amber.namespace}/Deployment/absent`, 'absent/Deployment/absent'].flatMap(
      (key) => [`/api/controllers/${key}`, `/api/export?controller=${key}`],
    );
    const answers = await Promise.all(paths.map((path) => call(whyz.url + path, options)));
    expect([...new Set(answers.map(({ status, body }) => `${status} ${body}`))]).toEqual([
      expect.stringMatching(/^403 /),
    ]);
    expect(waysThatShow(await everythingFor(options, amber), 'rights-')).toEqual([]);
    expect(
      (await call(`${whyz.url}/api/controllers/${amber.namespace}/Deployment/absent`, await as('ann')))
        .status,
    ).toBe(404);
  });

  test('a missing, bad or expired token gets 401 and no name', async () => {
    const good = await lab.token(home, 'ann');
    const missigned = good.replace(/[^.]+$/, (await lab.token(home, 'bob')).split('.')[2]!);
    const tokens = ['nonsense', missigned, endingAt(good, Date.now() - 5000)];
    for (const headers of [{}, ...tokens.map(bearer)]) {
      for (const path of ['/api/controllers', `/api/controllers/${amber.key}`, '/api/export', '/metrics']) {
        expect(await call(whyz.url + path, { headers })).toMatchObject({
          status: 401,
          body: expect.not.stringMatching(/amber|birch|rights-/),
        });
      }
      await expect(listenTo(whyz.url, { headers })).rejects.toThrow('401');
    }
  });

  test('/metrics needs its own right, which gives nothing else', async () => {
    expect((await call(`${whyz.url}/metrics`, await as('ann'))).status).toBe(403);
    expect((await call(`${whyz.url}/metrics`, await as('scraper'))).body).toContain('whyz_controllers');
    expect(waysThatShow(await everythingFor(await as('scraper'), amber), amber.word)).toEqual([]);
  });

  test.for([
    ['loses-all', 'pods', 0, amber.word],
    ['loses-logs', 'logs', 1, amber.logged],
  ] as const)('an open socket of %s starts over within a minute', async ([name, right, left, hidden]) => {
    const stream = await listenTo(whyz.url, await as(name));
    await open(stream, amber.key, amber.stored);
    await until('the log', () => JSON.stringify(stream.messages).includes(amber.logged));
    await lab.kubectl(['delete', 'rolebinding', `${home}-${name}-${right}`, '-n', amber.namespace]);

    const isRestart = (it: Listener['messages'][number]) => it.type === 'snapshot' && it.rightsChanged;
    const since = () => stream.messages.slice(stream.messages.findIndex(isRestart));
    await until('a new snapshot', () => stream.messages.some(isRestart), aMinute);
    await until('a new detail', () => since().some(({ type }) => type === 'detail'));
    expect(since()[0]).toHaveProperty('controllers.length', left);
    expect(JSON.stringify(since()).replaceAll(`"key":"${amber.key}","detail":null`, '')).not.toContain(
      hidden,
    );
    stream.socket.close();
  });

  test('a socket closes when its token expires, or its account is deleted', async () => {
    const deleted = await listenTo(whyz.url, await as('deleted'));
    const token = endingAt(await lab.token(home, 'ann'), Date.now() + 20_000);
    const expiring = await listenTo(whyz.url, { headers: bearer(token) });
    await lab.kubectl(['delete', 'serviceaccount', 'deleted', '-n', home]);
    await until(
      'both to close',
      () => [deleted, expiring].every(({ socket }) => socket.readyState === socket.CLOSED),
      aMinute,
    );
    expect([await deleted.closed, await expiring.closed]).toEqual([
      closeCodes.signedOut,
      closeCodes.signedOut,
    ]);
  });

  test('behind a proxy, only its headers count, under the prefixes of the API server', async ({
    onTestFinished,
  }) => {
    const prefixes = ['--proxy-user-prefix=oidc:', '--proxy-groups-prefix=oidc:'];
    const { url, stop } = await serve('--auth=proxy', '--trusted-proxy=127.0.0.2/32', ...prefixes);
    onTestFinished(async () => void (await stop()));
    const proxied = (user: string, groups = '') => ({
      localAddress: '127.0.0.2',
      headers: { 'x-forwarded-user': user, 'x-forwarded-groups': groups },
    });
    await expectOnly(amber, birch, proxied('ann'), url);
    await expectOnly(birch, amber, proxied('bob', 'staff, birch-team'), url);

    const untrusted = { headers: { ...proxied('ann').headers, 'x-forwarded-for': '127.0.0.2' } };
    for (const options of [untrusted, await as('ann')]) {
      expect((await call(`${url}/api/controllers`, options)).status).toBe(401);
      await expect(listenTo(url, options)).rejects.toThrow('401');
    }
    const scrapes = [untrusted, proxied('ann'), await as('scraper')].map((it) => call(`${url}/metrics`, it));
    expect((await Promise.all(scrapes)).map(({ status }) => status)).toEqual([401, 403, 200]);
  });
});
