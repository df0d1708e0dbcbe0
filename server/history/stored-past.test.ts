import { describe, expect, it } from 'vitest';
import type { Observation } from '../../lib/observations/observation';
import { workloadFact } from '../../lib/testing/facts';
import { selectorOf } from '../feed/past';
import { Player } from '../feed/player';
import { demoPath } from '../recording/demo';
import { readRecording } from '../recording/read';
import { Journal } from './journal';
import { defaultRetention, prune } from './retention';
import { controllerRows } from './selection';
import { StoredPast } from './stored-past';
import { fakeFor, recordingOf } from './testing/harness';
import { hasLapsed } from '../../lib/attempt/election';
import { Recorder } from './recorder';

const scope = { cluster: 'test', namespaces: [] };

function setUp(maxExportBytes?: number) {
  const journal = new Journal();
  const fake = fakeFor((observation) => journal.add(observation));
  const past = () => new StoredPast(journal, scope, () => fake.now, maxExportBytes);
  const at = (time: number) =>
    past().moment({ at: time, list: true, open: { key: fake.key, attempt: null } });
  return { journal, fake, past, at };
}

describe('a moment', () => {
  it('has the verdicts and causes that the demo had then, in a jump as in a playback', async () => {
    const demo = await readRecording(demoPath);
    const { startsAt, endsAt } = demo.header;
    const journal = new Journal();
    for (const observation of demo.observations) journal.add(observation);
    const [player, playing] = [new Player(demo, false), new StoredPast(journal, scope, () => endsAt)];
    for (let at = startsAt + 5000; at < endsAt; at += 7000) {
      player.seek(at, 0);
      const jumping = new StoredPast(journal, scope, () => endsAt);
      const expected = player.current().model.entries(at);
      for (const past of [jumping, playing]) {
        const { controllers } = past.moment({ at, list: true, open: null });
        expect(controllers.map(({ key, verdict, cause }) => [key, verdict, cause?.id])).toEqual(
          expected.map(({ key, verdict, cause }) => [key, verdict, cause?.id]),
        );
      }
    }
  });

  it('reads no more rows for a long history than for a short one', () => {
    const { journal, fake } = setUp();
    const rowsAfter = (from: number, to: number) => {
      for (let day = from; day < to; day++) {
        const pod = fake
          .pod(`p${day}`, {}, { revision: `r${day}` })
          .start()
          .log('started')
          .ready();
        fake.wait(86_400);
        if (day < to - 1 || to < 10) pod.remove();
      }
      return controllerRows(journal, journal.catalog.files.get(fake.key)!, fake.now - 1000, 'verdict').length;
    };
    const short = rowsAfter(0, 4);
    expect(short).toBeGreaterThan(4);
    expect(rowsAfter(4, 60)).toBe(short);
  });

  it('does not take a lease whose renewals were thinned away for one that lapsed', () => {
    const { journal, fake, at } = setUp();
    fake.pod('leader').start().ready();
    const acquiredAt = fake.now;
    for (let renewal = 0; renewal < 5000; renewal++) {
      const lease = { namespace: 'db', name: 'lock', holder: 'leader_1', acquiredAt, durationMs: 15_000 };
      journal.add({
        type: 'lease',
        at: fake.wait(5).now,
        controller: fake.key,
        lease: { ...lease, renewedAt: fake.now },
      });
    }
    const { detail } = at(acquiredAt + 3_600_000);
    expect(detail?.leases[0]?.renewedAt).toBeLessThan(acquiredAt + 3_500_000);
    expect(detail).toMatchObject({ verdict: 'healthy' });
    expect(hasLapsed(detail!.leases[0]!, acquiredAt + 3_600_000)).toBe(false);
  });

  it('says that time was not observed, and claims no verdict for it', () => {
    const { fake, at, past } = setUp();
    const startedAt = fake.now;
    fake.pod().start().ready();
    const since = fake.wait(60).now;
    fake.wait(600).observe({ type: 'disconnected', cluster: 'test', reason: 'It slept.', since });
    fake.observe({ type: 'connected', cluster: 'test' });
    const [gap, before] = [at(since + 1000), at(startedAt - 1)];
    expect(gap.source.past?.missing).toMatchObject({ why: 'unobserved', from: since, to: fake.now });
    expect(gap.controllers.map(({ verdict }) => verdict)).toEqual(['unknown']);
    expect([before.source.past?.missing?.to, before.controllers]).toEqual([startedAt, []]);
    expect(at(since - 1000).controllers.map(({ verdict }) => verdict)).toEqual(['healthy']);
    const { unobserved } = past().incidents({ from: 0, to: fake.now, only: null });
    expect(unobserved).toEqual([{ from: since, to: fake.now }]);
    fake.wait(15 * 86_400);
    expect(at(since).source.past?.missing?.why).toBe('not-kept');
  });

  it('says that its runs are no longer kept, and still has the first crash', () => {
    const { journal, fake, at } = setUp();
    fake.pod('sound').start().log('working').ready();
    const pod = fake.pod();
    const ends = Array.from({ length: 100 }, () => {
      pod.start().log('panic: boom').exit(2);
      return fake.wait(300).now - 1000;
    });
    prune(journal, defaultRetention, fake.now, () => true);
    const entryAt = (run: number) => at(ends[run]!).controllers[0];
    expect(entryAt(20)).toMatchObject({
      verdict: 'unknown',
      headline: expect.stringContaining('no longer kept'),
    });
    for (const run of [0, 90]) expect(entryAt(run)?.cause?.id).toBe('panic');
  });

  it('says that whyz watched only other namespaces', () => {
    const journal = new Journal();
    const recorder = new Recorder(
      { ...scope, namespaces: ['web'] },
      { journal, seenAt: null },
      () => false,
      1000,
    );
    recorder.apply({ type: 'connected', at: 1000, cluster: 'test' });
    const seenWith = (namespaces: string[]) => {
      const past = new StoredPast(journal, { ...scope, namespaces }, () => 3000);
      const { source } = past.moment({ at: 2000, list: true, open: null });
      return [source.blindSpots.length, past.incidents({ from: 0, to: 3000, only: null }).notes.length];
    };
    expect([[], ['db'], ['web']].map(seenWith)).toEqual([
      [1, 1],
      [1, 1],
      [0, 0],
    ]);
  });

  it('lists a deleted workload only while it was there, and keeps its page', () => {
    const { fake, at } = setUp();
    fake.pod().start().log('panic: boom').exit(2);
    const goneAt = fake.wait(60).now;
    fake.observe({ type: 'workload-gone', controller: fake.key });
    expect(at(goneAt - 1).controllers.map(({ verdict }) => verdict)).toEqual(['failing']);
    const after = at(fake.wait(86_400).now);
    expect(after).toMatchObject({ controllers: [], detail: { deletedAt: goneAt, cause: { id: 'panic' } } });
    expect(after.log.map(({ text }) => text)).toEqual(['panic: boom']);

    fake.observe({ type: 'workload', workload: { ...workloadFact(), uid: 'another' } });
    fake.pod('new').start().ready();
    const again = at(fake.wait(60).now);
    expect(again.controllers.map(({ verdict }) => verdict)).toEqual(['healthy']);
    expect(again.detail?.attempts.map(({ cause }) => cause?.id)).toEqual(['panic', undefined]);
  });

  it('is held to the rights that the viewer has today', async () => {
    const { fake, past } = setUp();
    fake.pod().start().log('panic: the payroll').exit(2);
    const query = { at: fake.wait(5).now, list: true, open: { key: fake.key, attempt: null } };
    const seenWith = async (everywhere: 'nothing' | 'pods' | 'logs') => {
      const rights = { everywhere, namespaces: new Map() };
      const exported = await recordingOf(past().export({ only: null, at: null }, rights));
      return [past().moment(query, rights), exported].map((each) => {
        const text = JSON.stringify(each);
        return [text.includes(fake.key), text.includes('payroll')];
      });
    };
    expect(await seenWith('logs')).toEqual(Array(2).fill([true, true]));
    expect(await seenWith('pods')).toEqual(Array(2).fill([true, false]));
    expect(await seenWith('nothing')).toEqual(Array(2).fill([false, false]));
  });
});

describe('an export', () => {
  const logsIn = (observations: Observation[]) =>
    observations.flatMap((each) =>
      each.type === 'log' ? each.lines.map(({ text }) => text.slice(0, 6)) : [],
    );

  function crowded() {
    const set = setUp(200_000);
    const { journal, fake } = set;
    const pod = fake.pod();
    const ends = Array.from({ length: 29 }, (_, run) => {
      pod.start().log(`run ${run}`).exit(1);
      return fake.wait(7200).now - 1000;
    });
    const other = { ...workloadFact(), name: 'other' };
    const copy = (each: Observation): Observation =>
      each.type === 'workload'
        ? { ...each, workload: other }
        : { ...each, ...('controller' in each && { controller: `${other.namespace}/Deployment/other` }) };
    const second = fakeFor((each) => journal.add(copy(each)));
    const noisy = second.pod();
    for (let run = 0; run < 20; run++) noisy.start().log('x '.repeat(10_000)).exit(1);
    return { ...set, ends };
  }

  it('of one workload has all its runs, though the whole cluster would not fit', async () => {
    const { fake, past } = crowded();
    const exported = past().export({ only: selectorOf(fake.key), at: null });
    expect(exported.runsLeftOut).toBe(0);
    expect(logsIn((await recordingOf(exported)).observations)).toHaveLength(29);
  });

  it('says how many runs it leaves out, and keeps those of the moment at which it opens', async () => {
    const { journal, fake, ends } = crowded();
    const exported = new StoredPast(journal, scope, () => fake.now, 1000).export({
      only: null,
      at: ends[7]!,
    });
    const recording = await recordingOf(exported);
    const logs = logsIn(recording.observations);
    expect(logs).toContain('run 7');
    expect(exported.runsLeftOut).toBe(49 - logs.length);
    const { now, source } = new Player(recording, false).current();
    expect(now - ends[7]!).toBeLessThan(60_000);
    expect(source.blindSpots[0]?.problem).toContain(`leaves out ${exported.runsLeftOut} past runs`);
  });
});
