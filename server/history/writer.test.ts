import Database from 'libsql';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { temporaryFolder } from '../cluster/testing/servers';
import { sampleKey, sampleRecording, workloadAt } from '../testing/sample-recording';
import { changesPerWrite, HistoryWriter } from './writer';
import { Journal } from './journal';
import { Store } from './store';
import { fakeFor, recordingOf } from './testing/harness';
import { databasePath, defaultDataDir } from './data-dir';
import { firstValue, migrate, migrations } from './schema';
import type { Observation } from '../../lib/observations/observation';
import { FakeCluster } from '../../lib/testing/fake-cluster';

const newPath = () => join(temporaryFolder(), 'cluster', 'history.db');
const optionsFor = (path: string) => ({ path, cluster: 'test', namespaces: [], warn: vi.fn() });

async function start(path: string) {
  const writer = await HistoryWriter.start(optionsFor(path));
  onTestFinished(() => writer.close());
  return writer;
}

function storedKeys(path: string) {
  const store = Store.forReading(path);
  onTestFinished(() => store.close());
  return [...new Journal(store).catalog.files.keys()];
}

function fill(writer: HistoryWriter) {
  for (const each of sampleRecording().observations) writer.feed.apply({ ...each, at: Date.now() });
  return writer;
}

const keysOf = ({ feed }: HistoryWriter) =>
  feed
    .current()
    .model.entries(Date.now())
    .map(({ key }) => key);
const logOf = ({ feed }: HistoryWriter) =>
  feed
    .current()
    .model.log(sampleKey, 'run-3')
    .map(({ text }) => text);
const warningsOf = ({ feed }: HistoryWriter) =>
  feed
    .current()
    .source.blindSpots.flatMap(({ resource, problem }) => (resource === 'history' ? problem : []));

describe('the database', () => {
  it('is private, and restores evidence but not how whyz stood', async () => {
    const path = newPath();
    const first = fill(await start(path));
    const spot = { id: 'old', namespace: null, resource: 'events', problem: '', hides: '', remedy: null };
    first.feed.apply({ type: 'blind-spot', at: Date.now(), spot });
    await first.close();
    const second = await start(path);
    expect(logOf(second)).toEqual(['loading the inventory']);
    const { source } = second.feed.current();
    expect(source).toMatchObject({ surveyed: false, connection: 'unreachable' });
    expect(source.blindSpots.map(({ id }) => id)).toEqual(['history-unconfirmed']);
    const folder = dirname(path);
    for (const name of ['.', ...readdirSync(folder)])
      expect(statSync(join(folder, name)).mode & 0o77).toBe(0);
  });

  it('is locked by a live process, and opens after kill -9', async () => {
    const path = newPath();
    const writer = fileURLToPath(new URL('./testing/writer.ts', import.meta.url));
    const child = spawn(process.execPath, ['--import', 'tsx', writer, path]);
    onTestFinished(() => void child.kill('SIGKILL'));
    await once(child.stdout, 'data');

    const second = await start(path);
    expect(warningsOf(second)).toEqual([expect.stringContaining('another whyz')]);
    second.feed.apply(workloadAt(Date.now(), 'other', 'intruder'));
    expect(keysOf(second)).toEqual(['other/Deployment/intruder']);
    await second.close();
    expect(storedKeys(path)).toEqual([sampleKey]);

    child.kill('SIGKILL');
    await once(child, 'close');
    const third = await start(path);
    expect([warningsOf(third), keysOf(third), logOf(third)]).toEqual([
      [],
      [sampleKey],
      ['loading the inventory'],
    ]);
  });

  it('warns of a full disk, and catches up when there is room', async () => {
    const path = newPath();
    const writer = fill(await start(path));
    const database = writer.database!;
    database.store.db.exec('PRAGMA max_page_count = 1');
    for (let index = 0; index < 50; index++) writer.feed.apply(workloadAt(Date.now(), 'db', `w${index}`));
    writer.tick(Date.now());
    expect(warningsOf(writer)).toEqual([expect.stringContaining('disk is full')]);
    expect(keysOf(writer)).toHaveLength(51);

    database.store.db.exec('PRAGMA max_page_count = 10000');
    writer.tick(Date.now() + 60_000);
    expect(warningsOf(writer)).toEqual([]);
    await writer.close();
    expect(keysOf(await start(path))).toHaveLength(51);
  });

  it('takes a backlog in parts, and all that is left when whyz stops', async () => {
    const path = newPath();
    const writer = await start(path);
    const add = (from: number) => {
      for (let index = from; index < from + 3 * changesPerWrite; index++)
        writer.feed.apply(workloadAt(Date.now(), 'db', `w${index}`));
    };
    const saved = () => storedKeys(path).length;
    add(0);
    writer.tick(Date.now());
    expect(saved()).toBe(changesPerWrite);
    await expect.poll(() => writer.feed.journal.ledger.heldBytes, { timeout: 20_000 }).toBe(0);
    add(1000);
    await writer.close();
    expect(saved()).toBe(6 * changesPerWrite);
  });

  it('counts as seen only as far as it is written, and a command does not see later rows', async () => {
    const path = newPath();
    const { feed } = fill(await start(path));
    feed.journal.ledger.flush(Date.now());
    const look = Store.forOneLook(path);
    onTestFinished(() => look.close());
    const [{ ledger }, before] = [feed.journal, look.lastSeq()];
    for (let at = 1; at <= 10; at++) feed.apply({ type: 'connected', at, cluster: 'test' });
    ledger.flush(Date.now(), 4);
    const now = Store.forReading(path);
    onTestFinished(() => now.close());
    expect([now.seenAt(), now.lastSeq(), look.lastSeq()]).toEqual([5, before + 4, before]);
  });

  it('is taken over when another whyz lets go, with nothing twice and nothing lost', async () => {
    const path = newPath();
    const [first, second] = [await start(path), await start(path)];
    const both = (observation: Observation) => [first, second].forEach(({ feed }) => feed.apply(observation));
    for (const each of sampleRecording().observations) both({ ...each, at: Date.now() });
    await first.close();
    second.feed.apply(workloadAt(Date.now() + 1, 'db', 'later'));
    await expect.poll(() => warningsOf(second)).toEqual([]);
    expect([keysOf(second).length, logOf(second)]).toEqual([2, ['loading the inventory']]);
    expect(second.feed.current().source).toMatchObject({
      surveyed: true,
      connection: 'connected',
      blindSpots: [],
    });
    const exported = await recordingOf(await second.feed.past!.export({ only: null, at: null }));
    expect(JSON.stringify(exported).split('loading the inventory')).toHaveLength(2);
    await second.close();
    expect(storedKeys(path)).toEqual([sampleKey, 'db/Deployment/later']);
  });

  it('is opened once it can be, and the time in between is shown as unobserved', async () => {
    const path = newPath();
    await fill(await start(path)).close();
    const stoppedAt = Date.now();
    vi.spyOn(Store, 'forWriting').mockImplementationOnce(() => {
      throw new Error('database or disk is full');
    });
    const writer = await start(path);
    expect(warningsOf(writer)).toEqual([expect.stringContaining('disk is full')]);
    const resumedAt = Date.now() + 2;
    for (const each of sampleRecording().observations) writer.feed.apply({ ...each, at: resumedAt });
    const report = () => writer.feed.past!.incidents({ from: 0, to: Date.now(), only: null });
    expect((await report()).notes).toEqual([expect.stringContaining('not open')]);
    await expect.poll(() => warningsOf(writer)).toEqual([]);
    const { notes, unobserved } = await report();
    expect([notes, unobserved.map(({ from, to }) => [from <= stoppedAt + 1, to])]).toEqual([
      [],
      [[true, resumedAt]],
    ]);
  });

  it('gives a page the earlier runs that the start did not read, also of a deleted workload', async () => {
    const path = newPath();
    const first = await start(path);
    const shift = Date.now() - 86_400_000 - new FakeCluster().now;
    const fake = fakeFor((each) => first.feed.apply({ ...each, at: each.at + shift }));
    for (let index = 0; index < 5; index++)
      fake.wait(7200).pod(`p${index}`).start().log('boom').exit(1).remove();
    await first.close();
    const runsIn = ({ feed }: HistoryWriter) =>
      feed.current().model.detail(fake.key, null, Date.now())?.attempts.length;

    const second = await start(path);
    expect(runsIn(second)).toBe(1);
    await second.feed.recall(fake.key);
    expect(runsIn(second)).toBe(5);
    second.feed.apply({ type: 'workload-gone', at: Date.now(), controller: fake.key });
    await second.close();

    const third = await start(path);
    third.feed.holdOpen(fake.key);
    expect(third.feed.current().isLoading?.(fake.key)).toBe(true);
    await expect.poll(() => runsIn(third)).toBe(5);
    expect(keysOf(third)).toEqual([]);
  });

  it('keeps an incident through a restart', async () => {
    const path = newPath();
    const first = await start(path);
    const shift = Date.now() - new FakeCluster().now;
    const fake = fakeFor((each) => first.feed.apply({ ...each, at: each.at + shift }));
    fake.pod().start().exit(137, 'OOMKilled');
    fake.observe({ type: 'surveyed', workloadsSeen: 1 });
    first.tick(Date.now() + 2000);
    await first.close();
    const { incidents } = await (
      await start(path)
    ).feed.past!.incidents({ from: 0, to: Infinity, only: null });
    expect(incidents).toMatchObject([
      { key: fake.key, to: null, verdict: 'failing', cause: { id: 'oom-killed' } },
    ]);
  });

  it('warns of a folder that cannot be written, and still shows and exports', async () => {
    const file = join(temporaryFolder(), 'file');
    writeFileSync(file, '');
    const writer = fill(await start(join(file, 'cluster', 'history.db')));
    expect(warningsOf(writer)).toEqual([expect.stringContaining(`cannot write to ${file}`)]);
    expect(keysOf(writer)).toEqual([sampleKey]);
    expect(
      (await recordingOf(await writer.feed.past!.export({ only: null, at: null }))).observations,
    ).toMatchObject({ length: 6, 0: { spot: { id: 'export-partial' } } });
  });

  it.each([
    ['is no database', () => Buffer.from('not a database at all')],
    ['is cut short', (whole: Buffer) => whole.subarray(0, 5000)],
    ['has ruined pages', (whole: Buffer) => Buffer.from(whole).fill(0xff, 8192)],
  ])('is set aside when it %s', async (_, damage) => {
    const [sound, path] = [newPath(), newPath()];
    await fill(await start(sound)).close();
    const damaged = damage(readFileSync(sound));
    mkdirSync(dirname(path));
    writeFileSync(path, damaged);

    const writer = fill(await start(path));
    const aside = /set aside in (.*)/.exec(warningsOf(writer).join())?.[1] ?? '';
    await writer.close();
    expect(readFileSync(join(aside, 'history.db')).equals(damaged)).toBe(true);
    expect(keysOf(await start(path))).toEqual([sampleKey]);
  });

  it('is refused by name and left untouched when its format is newer', async () => {
    const path = newPath();
    mkdirSync(dirname(path));
    const db = new Database(path);
    db.exec('CREATE TABLE future (x); PRAGMA user_version = 99');
    db.close();
    const before = readFileSync(path);
    const writer = fill(await start(path));
    expect(warningsOf(writer)).toEqual([expect.stringContaining(`${path} is a format 99 database`)]);
    await writer.close();
    expect(() => Store.forReading(path)).toThrow('format 99');
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it('keeps a row that cannot be read, warns of it, and stores the later ones', async () => {
    const path = newPath();
    mkdirSync(dirname(path));
    const earlier = new Database(path);
    earlier.exec(
      `${migrations[0]}; INSERT INTO observations VALUES (1, 0, 'not JSON'); PRAGMA user_version = 1`,
    );
    earlier.close();
    const writer = fill(await start(path));
    await expect.poll(() => warningsOf(writer)).toEqual([expect.stringContaining('1 of the rows')]);
    await writer.close();
    const reopened = await start(path);
    expect(firstValue(reopened.database!.store.db, 'SELECT body FROM observations WHERE seq = 1')).toBe(
      'not JSON',
    );
    expect(keysOf(reopened)).toEqual([sampleKey]);
  });

  it('migrates by the steps that it lacks, all or none', () => {
    const db = new Database(':memory:');
    const next = 'ALTER TABLE marks ADD COLUMN note TEXT';
    migrate(db, 'db');
    expect(() => migrate(db, 'db', [...migrations, next, 'NOT SQL'])).toThrow();
    migrate(db, 'db', [...migrations, next]);
    expect(firstValue(db, 'PRAGMA user_version')).toBe(migrations.length + 1);
    expect(() => migrate(db, 'db')).toThrow('Upgrade whyz');
  });
});

describe('its place', () => {
  it('differs with the address and with the authority', () => {
    const path = (server: string, pem: string) => databasePath('/data', { server, authority: btoa(pem) });
    expect(new Set([path('https://a:1', 'x'), path('https://a:2', 'x'), path('https://a:1', 'y')]).size).toBe(
      3,
    );
    expect(path('https://a:1', 'x\r\n')).toBe(path('https://a:1', 'x'));
  });

  it.each([
    [{ HOME: '/h' }, 'linux', '/h/.local/state/whyz'],
    [{ HOME: '/h', XDG_STATE_HOME: '/s' }, 'darwin', '/s/whyz'],
    [{ HOME: '/h', XDG_STATE_HOME: 'relative' }, 'darwin', '/h/Library/Application Support/whyz'],
    [{}, 'linux', null],
  ])('by default, for %j on %s, is %s', (env, platform, expected) => {
    expect(defaultDataDir(env as NodeJS.ProcessEnv, platform)).toBe(expected);
  });
});
