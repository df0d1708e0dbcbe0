import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { FAILED_SIGN_INS } from '../auth/limits';
import { SessionFolder } from '../auth/session-folder';
import { temporaryFolder } from '../cluster/testing/servers';
import { startGated } from '../testing/gated-server';
import { bearer, call } from '../testing/http-client';

const newFolder = () => join(temporaryFolder(), 'sessions');
const start = async (sessionsIn: string) => (await startGated('kubernetes', { sessionsIn })).url;

/** Keeps cookies by name, whatever the port, as a browser does. */
class Browser {
  readonly jar = new Map<string, string>();

  /** With a `host`, every server is taken to be at that one address. */
  constructor(private readonly host?: string) {}

  async session(url: string, method = 'GET', extra = {}): Promise<unknown> {
    const cookie = [...this.jar.values()].join('; ');
    const headers = { cookie, ...(this.host && { host: this.host }), ...extra };
    const answer = await call(`${url}/api/session`, { method, headers });
    const pair = answer.headers['set-cookie']?.[0]?.split(';')[0];
    if (pair) this.jar.set(pair.split('=')[0]!, pair);
    return (JSON.parse(answer.body) as { user?: unknown }).user;
  }

  signIn(url: string, token: string): Promise<unknown> {
    return this.session(url, 'POST', bearer(token));
  }
}

it('keeps a session through a restart, and a sign-out too', async () => {
  const [folder, ann, bob] = [newFolder(), new Browser('localhost'), new Browser('localhost')];
  const first = await start(folder);
  await ann.signIn(first, 'good-ann');
  await bob.signIn(first, 'good-bob');
  const cookie = [...bob.jar.values()].join();
  await bob.session(first, 'DELETE');

  const second = await start(folder);
  expect(await ann.session(second)).toBe('ann');
  expect(await bob.session(second, 'GET', { cookie })).toBeNull();
});

it.each([
  ['one data folder', true],
  ['a data folder each', false],
])('keeps apart two on one host, with %s', async (_, isShared) => {
  const [folder, browser] = [newFolder(), new Browser()];
  const [one, other] = [await start(folder), await start(isShared ? folder : newFolder())];
  await browser.signIn(one, 'good-ann');
  await browser.signIn(other, 'good-bob');
  expect([await browser.session(one), await browser.session(other)]).toEqual(['ann', 'bob']);
  await browser.session(other, 'DELETE');
  expect([await browser.session(one), await browser.session(other)]).toEqual(['ann', null]);
});

it('stores only private files that show no token, and keeps the cookie small', async () => {
  const [folder, browser] = [newFolder(), new Browser()];
  const url = await start(folder);
  await browser.signIn(url, `good-ann~${'groups'.repeat(2000)}`);
  expect(await browser.session(url)).toBe('ann');
  expect([...browser.jar.values()].join().length).toBeLessThan(500);

  chmodSync(join(folder, 'key'), 0o660);
  await start(folder);
  const files = readdirSync(folder).map((name) => join(folder, name));
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  for (const file of files) expect(readFileSync(file, 'latin1')).not.toContain('good-ann');
});

it('takes a changed cookie, or one whose key was damaged, for no cookie', async () => {
  const [folder, browser] = [newFolder(), new Browser('localhost')];
  const url = await start(folder);
  await browser.signIn(url, 'good-ann');
  const cookie = [...browser.jar.values()].join().replace('..', '..A');
  expect(await browser.session(url, 'GET', { cookie })).toBeNull();

  writeFileSync(join(folder, 'key'), '');
  const next = await start(folder);
  expect(await browser.session(next)).toBeNull();
  await browser.signIn(next, 'good-ann');
  expect(await browser.session(await start(folder))).toBe('ann');
});

it('does not count a session from before a restart among the failed sign-ins of its address', async () => {
  const [folder, ann] = [newFolder(), new Browser('localhost')];
  await ann.signIn(await start(folder), 'good-ann');
  const url = await start(folder);
  vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => void vi.restoreAllMocks());
  for (let count = 0; count <= FAILED_SIGN_INS.burst; count++)
    await new Browser().signIn(url, `bad-${count}`);
  expect(await ann.session(url)).toBe('ann');
});

it('warns, and holds sessions in memory, when it cannot write them', () => {
  const [folder, warn] = [newFolder(), vi.fn()];
  const lost = new SessionFolder(folder, warn);
  rmSync(folder, { recursive: true });
  lost.write('a', 'text');
  writeFileSync(folder, 'in the way');
  const blocked = new SessionFolder(folder, warn);
  blocked.write('a', 'text');
  expect([lost.read('a'), blocked.read('a'), warn.mock.calls.length]).toEqual(['text', 'text', 2]);
});
