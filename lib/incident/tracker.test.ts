import { describe, expect, test } from 'vitest';
import type { Observation, Undated } from '../observations/observation';
import { epoch, rolloutFact, workloadFact } from '../testing/facts';
import { FakeCluster } from '../testing/fake-cluster';
import type { FakePod } from '../testing/fake-pod';
import * as lines from '../testing/lines';
import { allRights, type Access, type Rights } from '../view/rights';
import { joinIncidents } from './join';
import { incidentFor, incidentRecordSchema, type IncidentRecord } from './record';
import { replayIncidents } from './replay';
import { IncidentTracker } from './tracker';

/** A cluster with a tracker that steps every second, and a table that it saves to. */
class Night extends FakeCluster {
  // Without an initialiser, because the base class observes while it is constructed.
  declare told: Observation[] | undefined;
  tracker = new IncidentTracker([]);
  saved = new Map<number, IncidentRecord>();
  saves = 0;

  override observe(observation: Undated): void {
    super.observe(observation);
    (this.told ??= []).push({ ...observation, at: this.now });
  }

  pass(seconds: number): void {
    for (let second = 0; second < seconds; second++) {
      for (const record of this.tracker.step(this.model, this.wait(1).now)) {
        this.saved.set(record.from, incidentRecordSchema.parse(JSON.parse(JSON.stringify(record))));
        this.saves++;
      }
    }
  }

  get records(): IncidentRecord[] {
    return [...this.saved.values()];
  }

  work(pod: FakePod, seconds: number = 30): FakePod {
    pod.start().log(lines.sourceStarted('Secret'), lines.workersStarted()).ready();
    this.pass(seconds);
    return pod;
  }

  panic(pod: FakePod, times: number = 1): FakePod {
    for (let time = 0; time < times; time++) {
      pod.start();
      this.pass(2);
      pod.log(lines.goPanic('hidden words')).exit(2);
      this.pass(20);
    }
    return pod;
  }

  revisions(...images: string[]): void {
    const revisions = images.map((value, index) => {
      const fields = [{ container: 'manager', what: 'image', value }];
      return { hash: `r${index + 1}`, number: index + 1, createdAt: epoch, fields };
    });
    this.observe({ type: 'revisions', controller: this.key, revisions });
  }

  replayed(): IncidentRecord[] {
    const replay = replayIncidents(this.told ?? [], this.now);
    for (;;) {
      const next = replay.next();
      if (next.done) return next.value;
    }
  }
}

function looping(): [Night, FakePod] {
  const night = new Night({ rollout: rolloutFact() });
  night.revisions('op:1');
  return [night, night.panic(night.pod(), 3)];
}

describe('an incident', () => {
  test('is one for a whole crash loop, from its first crash, and opens where the cause shows', () => {
    const [night] = looping();
    expect(night.records).toMatchObject([
      { from: epoch + 2000, to: null, verdict: 'failing', beganUnobserved: false, revision: { number: 1 } },
    ]);
    expect(night.records[0]).toMatchObject({ worstAt: epoch + 3000, causes: { full: { id: 'panic' } } });
    expect(night.tracker.latest()[0]?.notReconcilingMs).toBe(63_000);
    expect(night.saves).toBe(2);
  });

  test('is not made of a healthy controller', () => {
    const night = new Night();
    night.work(night.pod());
    expect(night.records).toEqual([]);
  });

  test('goes back to the first crash of a loop that was under way', () => {
    const [night] = looping();
    const [record] = new IncidentTracker([]).step(night.model, night.now);
    expect(record).toMatchObject({ from: epoch + 2000, beganUnobserved: true, notReconcilingMs: 0 });
  });

  test('waits for the log of a crash', () => {
    const night = new Night();
    const pod = night.pod().start();
    night.pass(2);
    pod.die(137, 'OOMKilled');
    night.pass(3);
    expect(night.records).toEqual([]);
    pod.log();
    night.pass(1);
    expect(night.records).toMatchObject([{ from: epoch + 2000, worstAt: night.now }]);
  });

  test('takes the first named cause over an unknown one', () => {
    const night = new Night();
    const pod = night.pod().start();
    night.pass(2);
    pod.exit(1);
    night.pass(5);
    expect(night.records).toMatchObject([{ causes: { full: { id: 'unknown' } } }]);
    night.panic(pod, 2);
    expect(night.records).toMatchObject([{ worstAt: epoch + 10_000, causes: { full: { id: 'panic' } } }]);
  });

  test('reopens within ten minutes, and not later', () => {
    const night = new Night();
    const pod = night.pod().start();
    night.pass(2);
    pod.exit(137, 'OOMKilled');
    night.pass(10);
    night.work(pod, 120);
    expect(night.records[0]?.ending).toEqual({
      how: 'restart',
      summary: 'Container manager restarted and stayed up, with no change to the pod template.',
      changes: [],
    });
    pod.exit(137, 'OOMKilled');
    night.pass(1);
    expect(night.records).toMatchObject([{ to: null, ending: null }]);
    night.work(pod, 900).exit(137, 'OOMKilled');
    night.pass(1);
    expect(night.records.map(({ to }) => to === null)).toEqual([false, true]);
  });

  test('says when a failure gave way to a warning', () => {
    const [night, pod] = looping();
    const restartedAt = night.now;
    night.work(pod);
    expect(night.entry().warnings[0]?.id).toBe('startup-race');
    expect(incidentFor(night.records[0]!, allRights)).toMatchObject({
      verdict: 'failing',
      to: null,
      failingUntil: restartedAt + 8000,
    });
    pod.log(lines.goPanic('hidden words')).exit(2);
    night.pass(1);
    expect(night.records[0]).not.toHaveProperty('failingUntil');
  });

  test('ends with what a rollout changed', () => {
    const [night, pod] = looping();
    night.revisions('op:1', 'op:2');
    night.work(night.pod('b', {}, { revision: 'r2' }), 5);
    pod.remove();
    night.pass(2);
    expect(night.records[0]?.ending).toEqual({
      how: 'rollout',
      summary: 'It was rolled out to revision 2, which changed: image.',
      changes: [{ container: 'manager', what: 'image', from: 'op:1', to: 'op:2' }],
    });
  });

  test('ends with a new pod of the same revision', () => {
    const [night, pod] = looping();
    pod.remove();
    night.pass(3);
    expect(night.records[0]?.to).toBeNull();
    night.work(night.pod('b'));
    expect(night.records[0]?.ending?.how).toBe('new-pod');
  });

  test('counts no idle time while the old revision works', () => {
    const night = new Night({ rollout: rolloutFact() });
    night.work(night.pod());
    night.panic(night.pod('b', {}, { revision: 'r2' }), 2);
    expect(night.tracker.latest()).toMatchObject([{ notReconcilingMs: 0, revision: { hash: 'r2' } }]);
  });

  test('ends at a scale to 0', () => {
    const [night, pod] = looping();
    night.observe({ type: 'workload', workload: workloadFact({ desired: 0 }) });
    pod.remove();
    night.pass(1);
    expect(night.records).toMatchObject([{ to: night.now, ending: { how: 'scaled-to-zero' } }]);
  });

  test('ends at a deletion, and a new workload has its own', () => {
    const [night] = looping();
    const deletedAt = night.now;
    night.observe({ type: 'workload-gone', controller: night.key });
    night.pass(5);
    night.observe({ type: 'workload', workload: workloadFact({ uid: 'second' }) });
    night.panic(night.pod('b'));
    expect(night.records).toMatchObject([{ to: deletedAt, ending: { how: 'deleted' } }, { to: null }]);
  });
});

describe('when whyz was not looking', () => {
  const ways: [string, (night: Night) => void][] = [
    [
      'an outage',
      (night) => {
        night.observe({ type: 'disconnected', cluster: 'test', reason: 'No route.' });
        night.pass(700);
        night.observe({ type: 'connected', cluster: 'test' });
      },
    ],
    ['a pause', (night) => void night.wait(700)],
    ['a restart', (night) => void (night.wait(700).tracker = new IncidentTracker(night.tracker.latest()))],
  ];

  test.each(ways)('after %s, a healthy controller ends it where it was last seen', (_, lookAway) => {
    const [night, pod] = looping();
    const to = night.now;
    lookAway(night);
    pod.remove();
    night.work(night.pod('b'));
    expect(night.records).toMatchObject([{ to, ending: { how: 'unobserved' } }]);
  });

  test.each(ways)('after %s, the same cause goes on, and the gap is not counted', (_, lookAway) => {
    const [night] = looping();
    lookAway(night);
    night.pass(10);
    expect(night.records).toMatchObject([{ to: null }]);
    expect(night.tracker.latest()[0]?.lastSeenAt).toBe(night.now);
    expect(night.tracker.latest()[0]?.notReconcilingMs).toBeLessThan(75_000);
  });

  test.each(ways)('after %s, another cause is another incident', (_, lookAway) => {
    const [night, pod] = looping();
    const to = night.now;
    lookAway(night);
    pod.start().exit(137, 'OOMKilled');
    night.pass(10);
    expect(night.records).toMatchObject([
      { to, ending: { how: 'unobserved' } },
      { from: to, to: null, beganUnobserved: true, causes: { full: { id: 'oom-killed' } } },
    ]);
  });

  test('one that stays unwatched does not last for ever', () => {
    const [night] = looping();
    const to = night.now;
    night.observe({ type: 'workload-gone', controller: night.key, unwatched: true });
    night.pass(500);
    expect(night.records).toMatchObject([{ to: null }]);
    night.pass(110);
    expect(night.records).toMatchObject([{ to, ending: { how: 'unobserved' } }]);
  });
});

describe('a record', () => {
  const rights = (namespace: string, access: Access): Rights => ({
    everywhere: 'nothing',
    namespaces: new Map([[namespace, access]]),
  });
  const record = looping()[0].records[0]!;

  test('quotes a log only to those who may read it', () => {
    const seen = (viewer: Rights): string => JSON.stringify(incidentFor(record, viewer));
    expect(seen(allRights)).toContain('hidden words');
    expect(seen(rights('db', 'logs'))).toContain('hidden words');
    for (const viewer of [rights('db', 'pods'), { ...rights('web', 'logs'), everywhere: 'pods' as const }]) {
      expect(seen(viewer)).toContain('"id":"panic"');
      expect(seen(viewer)).not.toContain('hidden words');
    }
    expect(incidentFor(record, rights('web', 'logs'))).toBeNull();
    expect(record.causes.ownNamespace).toBeNull();
  });

  test('outlives its rule, and is redacted again', () => {
    const full = { ...record.causes.full, id: 'retired', summary: 'It said password=hunter2hunter2' };
    const read = incidentRecordSchema.parse({ ...record, causes: { ...record.causes, full } });
    expect(incidentFor(read, allRights)?.cause.id).toBe('unknown');
    expect(incidentFor(read, allRights)?.cause.summary).toMatch(/^It said password=(?!hunter)/);
  });
});

describe('a replay', () => {
  test('finds what the live tracker found', () => {
    const [night, pod] = looping();
    night.work(pod, 4500).exit(137, 'OOMKilled');
    night.pass(30);
    night.observe({ type: 'workload-gone', controller: night.key });
    night.pass(30);
    const outline = ({ from, worstAt, causes, ending }: IncidentRecord) => [from, worstAt, causes, ending];
    expect(night.records).toHaveLength(2);
    expect(night.replayed().map(outline)).toEqual(night.records.map(outline));
  });

  test('bridges a silence, and ends an incident where an outage began', () => {
    const [night, pod] = looping();
    const since = night.wait(7200).now;
    night.wait(15).observe({ type: 'disconnected', cluster: 'test', reason: 'No route.', since });
    night.wait(3600).observe({ type: 'connected', cluster: 'test' });
    pod.remove();
    night.work(night.pod('b'));
    expect(night.replayed()).toMatchObject([
      { to: since, notReconcilingMs: since - epoch - 3000, ending: { how: 'unobserved' } },
    ]);
  });
});

describe('joining the records of two whyz', () => {
  /** The first stops with the loop under way, and the second starts that many seconds later. */
  function handOver(gapSeconds: number): {
    night: Night;
    pod: FakePod;
    stored: IncidentRecord[];
    seenAt: number;
  } {
    const [night, pod] = looping();
    const [stored, seenAt] = [night.tracker.latest(), night.now];
    night.wait(gapSeconds).tracker = new IncidentTracker([]);
    night.saved.clear();
    return { night, pod, stored, seenAt };
  }

  test('what both saw is one, and its idle time counts once', () => {
    const [night, pod] = looping();
    const [stored, seenAt] = [night.tracker.latest(), night.now];
    night.panic(pod).remove();
    night.work(night.pod('b'));
    const own = night.records.map((record) => ({ ...record, from: record.from + 700 }));
    expect(joinIncidents(stored, own, seenAt)).toEqual(night.records);
  });

  test('what the other saw end is not saved again', () => {
    const [night, pod] = looping();
    pod.remove();
    night.work(night.pod('b'));
    const own = night.records.map((record) => ({ ...record, from: record.from + 700 }));
    expect(joinIncidents(night.records, own, night.now)).toEqual(night.records);
  });

  test('the same cause after a gap goes on', () => {
    const { night, stored, seenAt } = handOver(3600);
    night.pass(11);
    expect(joinIncidents(stored, night.tracker.latest(), seenAt)).toMatchObject([
      { from: epoch + 2000, to: null, beganUnobserved: false, notReconcilingMs: 73_000 },
    ]);
  });

  test('another cause after a gap ends the stored one, and does not overlap it', () => {
    const { night, pod, stored, seenAt } = handOver(3600);
    pod.start().exit(137, 'OOMKilled');
    night.pass(1);
    expect(joinIncidents(stored, night.records, seenAt)).toMatchObject([
      { from: epoch + 2000, to: seenAt, ending: { how: 'unobserved' } },
      { from: seenAt, to: null },
    ]);
  });
});
