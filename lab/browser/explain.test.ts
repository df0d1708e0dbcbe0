import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { openPage } from './watched-page';

const deniedLog = [
  '2026-03-04T10:00:00Z\tINFO\tsetup\tstarting manager',
  '2026-03-04T10:00:01Z\tINFO\tStarting EventSource\t{"controller": "kiln", "source": "kind source: *v1.Secret"}',
  '2026-03-04T10:00:02.000000000Z E0304 10:00:02.000000       1 reflector.go:158] Failed to watch *v1.Secret: failed to list *v1.Secret: secrets is forbidden: User "system:serviceaccount:pottery:kiln" cannot list resource "secrets" in API group "" at the cluster scope',
  '2026-03-04T10:02:01Z\tERROR\tsetup\tproblem running manager\t{"error": "failed to wait for kiln caches to sync: timed out waiting for cache to be synced for Kind *v1.Secret"}',
].join('\n');
const panicLog = [
  'panic: assignment to entry in nil map',
  '',
  'goroutine 1 [running]:',
  'main.loadGlazes()',
  '\t/src/glaze.go:31 +0x2c',
  'main.main()',
  '\t/src/main.go:12 +0x18',
].join('\n');

let browser: Browser;
let whyz: RunningWhyz;
let page: Page;
let problems: string[];

beforeAll(async () => {
  browser = await launchBrowser();
  whyz = await startWhyz(['--demo']);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

beforeEach(async () => {
  ({ page, problems } = await openPage(browser, `${whyz.url}/explain/`));
  await page.getByLabel('Text to explain').waitFor();
});

afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});

async function paste(text: string) {
  await page.context().grantPermissions(['clipboard-write', 'clipboard-read']);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.getByLabel('Text to explain').press('ControlOrMeta+V');
}

async function drop(name: string, content: Buffer) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...content] },
  );
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
}

function choose(files: Record<string, string>) {
  return page.locator('input[type=file]').setInputFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    })),
  );
}

const cause = () => page.getByTestId('answer').getAttribute('data-cause');

it('names the cause of pasted text, with its gap, its sync and a link to the line', async () => {
  await paste(deniedLog);
  expect(await cause()).toBe('rbac-denied');
  expect(await page.getByTestId('answer').innerText()).not.toMatch(/\d\/\d pods ready|null|undefined/);
  expect(await page.getByTestId('longest-gap').innerText()).toContain('1m 59s');
  expect(await page.getByTestId('sync-chart').innerText()).toContain('Secret');

  await page.getByTestId('evidence-link').first().click();
  expect(await page.locator('[data-target=true]').innerText()).toContain('secrets is forbidden');
});

it.each([
  ['crash.log.gz', gzipSync(panicLog)],
  ['powershell.txt', Buffer.from(`\ufeff${panicLog.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('names the cause in a dropped %s', async (name, content) => {
  await drop(name, content);
  expect(await cause()).toBe('panic');
  expect(await page.getByTestId('stack').innerText()).toContain('main.loadGlazes');
});

it('sends the text nowhere, and keeps it out of the URL and the storage', async () => {
  const sent: string[] = [];
  page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(String(payload))));
  await page.reload();
  page.on('request', (request) => sent.push(`${request.url()} ${request.postData()}`));

  await paste(deniedLog);
  await page.getByTestId('evidence-link').first().click();
  await page.getByLabel('Search the log').fill('kiln');
  const ownFile = /^http:\S+\/(?:icon\.svg|api\/session|_next\/static\/[\w./~-]+) null$/;
  const greeting = JSON.stringify({ type: 'accept-patches' });
  expect(sent.filter((message) => message !== greeting && !ownFile.test(message))).toEqual([]);
  expect(page.url()).toBe(`${whyz.url}/explain/`);
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain('kiln');
});

it('leaves a slash to the box that it is typed in', async () => {
  await paste(deniedLog);
  await page.getByTestId('log').waitFor();
  await page.getByLabel('Text to explain').pressSequentially('db/kiln');
  expect(await page.getByLabel('Text to explain').inputValue()).toBe('db/kiln');
});

it('hides a secret, and shows markup as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  await page
    .getByLabel('Text to explain')
    .fill(`opening postgres://kiln:celadon-4711@db/pots\n${markup}\n${panicLog}`);
  await page.getByRole('button', { name: 'Explain' }).click();
  const log = await page.getByTestId('log').innerText();
  expect(log).toContain('postgres://');
  expect(log).toContain(markup);
  expect(await page.locator('main img').count()).toBe(0);
  expect(await page.content()).not.toContain('celadon-4711');
});

it('says that a file is empty, and still explains the others', async () => {
  await choose({ 'nothing.log': '', 'crash.log': panicLog });
  expect(await page.getByTestId('refusal').innerText()).toMatch(/nothing\.log.*empty/);
  expect(await cause()).toBe('panic');
});

it('shows progress on a big file, and stops when asked', async () => {
  // A slow disk, whose third read waits for the test: no machine can finish before the click.
  const disk = await page.evaluateHandle(() => {
    const disk = { reads: 0, release: () => {} };
    const held = new Promise<void>((resolve) => (disk.release = resolve));
    const read = Blob.prototype.arrayBuffer;
    Blob.prototype.arrayBuffer = async function () {
      if (this.size > 1000)
        await (++disk.reads === 3 ? held : new Promise((resolve) => setTimeout(resolve, 50)));
      return read.call(this);
    };
    return disk;
  });
  await choose({ 'big.log': 'I0304 10:00:00.000000 1 kiln.go:9] firing\n'.repeat(1e5) });
  await page.waitForFunction(({ reads }) => reads === 3, disk);
  await page.getByText(/Reading big\.log: [1-9]\d%/).waitFor();
  await page.getByRole('button', { name: 'Clear' }).click();
  await disk.evaluate(({ release }) => release());
  await paste(panicLog);
  expect(await cause()).toBe('panic');
  expect(await page.getByTestId('log').innerText()).not.toContain('firing');
  expect(await disk.evaluate(({ reads }) => reads)).toBe(3);
});

it('links a finding to its section of the manual', async () => {
  await paste(deniedLog);
  const [manual] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByTestId('cause-link').first().click(),
  ]);
  const section = manual.locator('section:target');
  expect(await section.getAttribute('id')).toBe('rbac-denied');
  await expect.poll(async () => (await section.boundingBox())?.y).toBeLessThan(200);
  expect(await section.locator('dt').allInnerTexts()).toEqual(['Meaning', 'Signs', 'Fix']);
});

it('is linked from the header, shows nothing of the demo, and needs no stream', async () => {
  await page.routeWebSocket(/stream/, (socket) => socket.close());
  await page.goto(whyz.url);
  await page.getByTestId('server-unreachable').waitFor();
  await page.getByRole('link', { name: 'Explain', exact: true }).click();
  await paste(panicLog);
  expect(await cause()).toBe('panic');
  expect(await page.title()).toBe('Explain · whyz');
  expect(await page.getByTestId(/freshness|verdict-counts|recording-notice/).count()).toBe(0);
});

it('keeps its input through a visit to Causes, but not in the URL or in storage', async () => {
  await paste(panicLog);
  await page.getByTestId('answer').waitFor();
  await page.getByLabel('Text to explain').fill('half-typed');
  await page.getByRole('link', { name: 'Causes' }).click();
  await page.locator('#panic').waitFor();
  await page.getByRole('link', { name: 'Explain', exact: true }).first().click();
  expect(await page.getByTestId('answer').getAttribute('data-cause')).toBe('panic');
  expect(await page.getByLabel('Text to explain').inputValue()).toBe('half-typed');
  const stored = await page.evaluate(() =>
    JSON.stringify([location.href, history.state, localStorage, sessionStorage]),
  );
  expect(stored).not.toMatch(/nil map|half-typed/);
});

it('searches folded traces too, and owns up to the lines that it did not keep', async () => {
  const routine = Array.from({ length: 1000 }, (_, index) => `2026-03-04T10:00:00Z\tINFO\ttick ${index}`);
  const traced = ['2026-03-04T10:00:00Z\tERROR\tno glaze', 'main.mixGlaze', '\t/src/mix.go:7'];
  await drop('long.log', Buffer.from([...traced, ...routine, panicLog].join('\n')));
  await page.getByLabel('Search the log').fill('tick 500');
  expect(await page.getByTestId('search-note').innerText()).toMatch(
    /leaves out \d+ lines that whyz did not keep/,
  );
  await page.getByLabel('Search the log').fill('mix.go');
  await page.getByText('1 matching').waitFor();
});

it.each(['pods', 'pods.tar.gz', 'pods.zip'])('reads a dropped bundle: %s', async (name) => {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-bundle-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = 'pods/pottery_kiln-7c9f6d5b8-x2k4q_0b1c2d3e-aaaa-bbbb-cccc-111122223333/manager/0.log';
  mkdirSync(join(folder, dirname(path)), { recursive: true });
  writeFileSync(join(folder, path), panicLog);
  execFileSync('tar', ['-czf', 'pods.tar.gz', 'pods'], { cwd: folder });
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await zip.add(path, new TextReader(panicLog));
  writeFileSync(join(folder, 'pods.zip'), await zip.close());

  // Only a drag from outside the page can carry a folder.
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, name)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 200, y: 200, data });
  await page.locator('[data-testid=answer][data-cause=panic]').waitFor();
  expect(await page.locator('main').innerText()).toContain('kiln');
});
