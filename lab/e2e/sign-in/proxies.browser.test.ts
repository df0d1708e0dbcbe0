import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { controllerKey } from '../../../lib/observations/key';
import { call } from '../../../server/testing/http-client';
import { launchBrowser } from '../../browser/chromium';
import { attributes, openPage } from '../../browser/watched-page';
import { connectLab } from '../../cluster/lab';
import { serviceAccount } from '../../scenarios/builders/access';
import { startWhyz } from '../whyz';
import { startIssuer } from './oidc-issuer';
import { startNginx, startOauth2Proxy } from './proxies';
import { outsider, tenant, viewer } from './tenants';

const lab = connectLab();
const markup = (place: string) => `<img src=x data-from=${place} onerror=alert(1)>`;
const [home, elsewhere] = ['door-cedar', 'door-dune'];
const crashing = tenant(home, 'cedar-operator', markup('log'), {
  annotations: { 'whyz/queue-limit': markup('note') },
});
const unpulled = tenant(home, 'cedar-webhook', '', {
  podAnnotations: { 'lab.whyz/pull-error': markup('event') },
});
const other = tenant(elsewhere, 'dune-operator', 'sand in the gears');
const ownKeys = [crashing, unpulled].map(controllerKey);
const patiently = { timeout: 60_000, interval: 250 };

let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
  for (const scenario of [crashing, unpulled, other]) await scenario.install(lab);
  await lab.apply([
    ...viewer(home, 'ann', home, 'logs'),
    serviceAccount({ namespace: home, name: 'stranger' }),
    ...outsider('Group', 'oidc:dune-team', elsewhere),
  ]);
});

afterAll(() => Promise.all([browser.close(), crashing.remove(lab), other.remove(lab)]));

async function serve(...flags: string[]) {
  const whyz = await startWhyz(['--kubeconfig', lab.kubeconfig, '-n', home, '-n', elsewhere, ...flags]);
  onTestFinished(async () => void (await whyz.stop()));
  return whyz;
}

const rows = async (page: Page) =>
  (await attributes(page, '[data-testid=controller-row]', 'data-key')).sort();

async function signIn(page: Page, token: string) {
  await page.getByPlaceholder('Paste a bearer token').fill(token);
  await page.getByRole('button', { name: 'Sign in' }).click();
}

test('works behind nginx, over https and under a prefix, from sign-in to sign-out', async () => {
  const whyz = await serve('--auth=kubernetes', '--base-path=/whyz');
  const url = await startNginx(whyz.url);
  const token = await lab.token(home, 'ann');
  const { page, problems } = await openPage(browser, `${url}/`);
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  page.on('websocket', (socket) => requested.push(socket.url().replace('wss:', 'https:')));
  const text = () => page.locator('main').innerText();
  const expectAsText = async (place: string) => {
    await expect.poll(text, patiently).toContain(markup(place));
    expect(await page.locator('[data-from]').count()).toBe(0);
  };

  await page.getByTestId('sign-in').waitFor();
  await signIn(page, token);
  await expect.poll(() => rows(page), patiently).toEqual(ownKeys);
  expect(await page.getByTestId('account').innerText()).toBe(`${home}:ann`);
  expect(await page.getByTestId('restricted').count()).toBe(1);
  const cookies = await page.context().cookies();
  expect(cookies).toMatchObject([{ path: '/whyz', httpOnly: true, secure: true, sameSite: 'Strict' }]);

  await page.locator(`[data-testid=controller-row][data-key="${ownKeys[1]}"]`).click();
  await page.getByTestId('answer').waitFor();
  await expectAsText('event');
  await page.getByRole('link', { name: 'Controllers', exact: true }).click();
  await page.locator(`[data-testid=controller-row][data-key="${ownKeys[0]}"]`).click();
  await page.getByTestId('answer').waitFor();
  await page.reload();
  await expectAsText('log');
  await expectAsText('note');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  expect(await download.failure()).toBeNull();

  await lab.kubectl(['delete', 'rolebinding', `${home}-ann-logs`, '-n', home]);
  await expect.poll(text, patiently).toContain('may not read');
  expect(await page.content()).not.toContain('data-from=log');

  await page.goto(`${url}/controller/?id=${controllerKey(other)}`);
  await page.getByTestId('no-such-controller').waitFor();
  await page.getByRole('link', { name: 'Explain' }).click();
  await page.getByRole('link', { name: 'Causes' }).click();
  await page.getByRole('link', { name: 'Controllers', exact: true }).click();
  await page.getByTestId('account').click();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.getByTestId('sign-in').waitFor();
  expect(await page.locator('body').innerText()).not.toContain('cedar');
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join();
  expect((await call(`${whyz.url}/api/controllers`, { headers: { cookie } })).status).toBe(401);

  await signIn(page, await lab.token(home, 'stranger'));
  await page.getByTestId('nothing-visible').waitFor();
  await page.context().request.delete(`${url}/api/session`);
  await page.getByText('Your session has ended').waitFor();

  expect(problems).toEqual([]);
  expect(requested.filter((address) => !address.startsWith(`${url}/`))).toEqual([]);
  await signIn(page, 'nonsense');
  await page.getByRole('alert').getByText('The token is not valid').waitFor();
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  expect(JSON.stringify([stored, cookies, requested, await whyz.stop()])).not.toContain(token.split('.')[2]);
});

test('signs in through oauth2-proxy, set up as the manual says', async () => {
  const whyz = await serve(
    ...['--auth=proxy', '--trusted-proxy=127.0.0.1', '--proxy-user-header=X-Forwarded-Email'],
    '--proxy-groups-prefix=oidc:',
  );
  const issuer = await startIssuer({
    sub: '7',
    email: 'dana@example.com',
    email_verified: true,
    groups: ['staff', 'dune-team'],
  });
  const url = await startOauth2Proxy(whyz.url, issuer);
  const { page, problems } = await openPage(browser, url);

  await expect.poll(() => rows(page), patiently).toEqual([controllerKey(other)]);
  expect(await page.getByTestId('account').innerText()).toBe('dana@example.com');
  expect(problems.filter((problem) => !problem.startsWith(`request to ${issuer}/authorize`))).toEqual([]);

  const headers = { 'x-forwarded-email': 'someone@example.com' };
  expect(await (await page.context().request.get(`${url}/api/session`, { headers })).json()).toEqual({
    auth: 'proxy',
    user: 'dana@example.com',
  });
  expect((await call(`${url}/api/controllers`, { headers })).status).toBe(401);
});
