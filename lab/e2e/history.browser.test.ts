import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerEntry } from '../../lib/view/entry';
import type { Report } from '../../server/feed/report';
import { launchBrowser } from '../browser/chromium';
import { openPage } from '../browser/watched-page';
import { connectLab } from '../cluster/lab';
import { panicking } from '../scenarios';
import { runWhyz, startWhyz, type RunningWhyz } from './whyz';
import type { IncidentReport } from '../../lib/view/incident';

const lab = connectLab();
const scenario = panicking({ namespace: 'history', leaderElection: false, maxBackoff: '10s' });
const key = controllerKey(scenario);
const folder = mkdtempSync(join(tmpdir(), 'whyz-history-'));
const pidFile = join(folder, 'pid');
const flags = ['--kubeconfig', lab.kubeconfig, '-n', scenario.namespace, '--data-dir', join(folder, 'data')];
const patiently = { timeout: 60_000, interval: 250 };

let whyz: RunningWhyz;

const start = () =>
  startWhyz(flags, { wrap: (argv) => ['sh', '-c', 'echo $$ >"$0"; exec "$@"', pidFile, ...argv] });
const kubectl = (...args: string[]) => lab.kubectl([...args, '-n', scenario.namespace]);
const findingsOf = (entries: ControllerEntry[]) =>
  entries.map(({ key, verdict, cause, warnings }) => [
    key,
    verdict,
    cause?.summary,
    warnings.map(({ id }) => id),
  ]);

afterAll(async () => {
  await Promise.all([whyz.stop(), scenario.remove(lab)]);
  rmSync(folder, { recursive: true });
});

test('an exported recording gives the findings that the live cluster gave', async () => {
  whyz = await start();
  await scenario.install(lab);
  await expect.poll(async () => (await whyz.detail(key))?.cause?.id, patiently).toBe('panic');
  const live = findingsOf(await whyz.controllers());

  const [downloaded, written] = [join(folder, 'downloaded.whyz'), join(folder, 'written.whyz')];
  writeFileSync(downloaded, Buffer.from(await (await fetch(`${whyz.url}/api/export`)).arrayBuffer()));
  expect(await runWhyz(['export', ...flags, '-o', written])).toMatchObject({ code: 0, stderr: '' });
  for (const file of [downloaded, written]) {
    const { stdout } = await runWhyz(['status', '--replay', file, '--json']);
    expect(findingsOf((JSON.parse(stdout) as Report).controllers)).toEqual(live);
  }
});

test('a crash can be read after its pod is deleted and whyz is killed and restarted', async () => {
  const crash = (await whyz.detail(key))?.attempts.find(({ cause }) => cause?.id === 'panic');
  // Only what is older than a second is promised.
  await sleep(1000);
  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL');
  expect((await whyz.stop()).code).toBeNull();
  await kubectl('scale', `deploy/${scenario.name}`, '--replicas=0');
  await expect.poll(() => kubectl('get', 'pods', '-o', 'name'), patiently).toBe('');

  whyz = await start();
  await expect.poll(async () => (await whyz.report()).source.surveyed, patiently).toBe(true);
  const detail = await whyz.detail(key);
  expect(detail?.pods.map(({ gone }) => gone)).toEqual([true]);
  expect(detail?.attempts.filter(({ id }) => id === crash?.id).map(({ cause }) => cause?.summary)).toEqual([
    crash?.cause?.summary,
  ]);

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const query = new URLSearchParams({ id: key, attempt: crash?.id ?? '' });
  const { page } = await openPage(browser, `${whyz.url}/controller/?${query.toString()}`);
  await expect
    .poll(() => page.locator('body').innerText(), { timeout: 20_000 })
    .toContain('panic: assignment to entry in nil map');
});

test('the cause of a mended and deleted controller is found from the Incidents screen', async () => {
  await kubectl('scale', `deploy/${scenario.name}`, '--replicas=1');
  const stateOf = async () => (await whyz.controllers()).map(({ verdict, cause }) => [verdict, cause?.id]);
  await expect.poll(stateOf, patiently).toEqual([['failing', 'panic']]);
  const crashed = (await whyz.detail(key))?.cause?.attempt;
  await scenario.repair(lab);
  await expect.poll(stateOf, patiently).toEqual([['healthy', undefined]]);
  await kubectl('delete', `deploy/${scenario.name}`);
  await expect.poll(stateOf, patiently).toEqual([]);
  await whyz.stop();
  whyz = await start();
  const listed = JSON.parse((await runWhyz(['incidents', ...flags, '--json'])).stdout) as IncidentReport;
  expect(listed.incidents.at(-1)).toMatchObject({ key, cause: { id: 'panic' }, to: expect.any(Number) });
  expect(listed.incidents.at(-1)?.ending?.how).not.toBe('unobserved');
  const worst = new Date(listed.incidents.at(-1)?.worstAt ?? 0).toISOString();
  expect(await runWhyz(['status', ...flags, '--at', worst])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('nil map'),
  });

  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const { page, problems } = await openPage(browser, whyz.url);
  await page.getByRole('navigation').getByRole('link', { name: 'Incidents' }).click();
  await page.locator(`[data-testid=incident][data-key="${key}"][data-cause=panic] a`).first().click();
  await page.locator('[data-testid=answer][data-verdict=failing][data-cause=panic]').waitFor();
  await page
    .locator('[data-line][data-evidence=true]', { hasText: 'assignment to entry in nil map' })
    .first()
    .waitFor();
  expect(await page.getByTestId('freshness').getAttribute('data-state')).toBe('past');

  await page.getByRole('button', { name: 'Back to live' }).click();
  expect(await page.getByTestId('gone-notice').innerText()).toContain('was deleted');
  await page.locator('[data-testid=freshness][data-state=live]').waitFor();

  await scenario.repair(lab);
  await page.getByTestId('gone-notice').waitFor({ state: 'detached' });
  await page.locator(`[data-testid=attempt][data-attempt="${crashed}"]`).waitFor();
  expect(problems).toEqual([]);
});
