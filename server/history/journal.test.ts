import { describe, expect, it, vi } from 'vitest';
import { ClusterModel } from '../../lib/present/cluster-model';
import { demoPath } from '../recording/demo';
import { readRecording } from '../recording/read';
import { Journal } from './journal';
import { defaultRetention, pastRunsStored, prune } from './retention';
import { fakeFor, storedIn as stored } from './testing/harness';

const day = 86_400;

function setUp() {
  const journal = new Journal();
  return { journal, fake: fakeFor((observation) => journal.add(observation)) };
}

function modelOf(journal: Journal) {
  const model = new ClusterModel();
  for (const observation of stored(journal)) model.apply(observation);
  return model;
}

const texts = (journal: Journal) =>
  stored(journal).flatMap((each) => (each.type === 'log' ? each.lines.map(({ text }) => text) : []));

describe('what is stored of a run', () => {
  it('gives the findings of the whole demo', async () => {
    const { header, observations } = await readRecording(demoPath);
    const whole = new ClusterModel();
    const journal = new Journal();
    for (const observation of observations) {
      whole.apply(observation);
      journal.add(observation);
    }
    expect(modelOf(journal).entries(header.endsAt)).toEqual(whole.entries(header.endsAt));
  });

  it('is a bounded part of a long log, with whole statements and proof of repeats', () => {
    const { journal, fake } = setUp();
    const pod = fake.pod().start();
    const problem = 'E0101 03:00:00.000000 1 main.go:1] cannot reach the inventory';
    for (let batch = 0; batch < 200; batch++) {
      pod.log(...Array.from({ length: 100 }, (_, index) => `I0101 03:00:00.000000 1 a.go:1] item ${index}`));
      if (batch > 10 && batch < 50) pod.log(problem);
      if (batch === 60)
        pod.log('java.lang.IllegalStateException: outer', 'Caused by: java.io.IOException: root');
    }
    const kept = texts(journal);
    expect(kept.length).toBeLessThan(2000);
    expect(kept.filter((text) => text === problem)).toHaveLength(4);
    expect(kept).toContain('Caused by: java.io.IOException: root');
    const numbers = (model: ClusterModel) => model.log(fake.key, pod.run.id).map(({ number }) => number);
    expect(numbers(modelOf(journal))).toEqual(numbers(fake.model));
  });

  it('is a bounded number of readings, with the peak and each change', () => {
    const { journal, fake } = setUp();
    const pod = fake.pod().start();
    for (let second = 0; second < 3000; second++) {
      fake.wait(1);
      pod.log();
      pod.metrics({ depth: second === 500 ? 99 : 1 }).readyz({ sync: second === 700 ? 'behind' : null });
    }
    const kept = stored(journal);
    expect(kept.length).toBeLessThan(1600);
    expect(kept.some((each) => each.type === 'metrics' && each.reading.queues[0]?.depth === 99)).toBe(true);
    expect(kept.some((each) => each.type === 'readyz' && !each.reading.ok)).toBe(true);
  });
});

describe('while nothing can be written', () => {
  it('only rows that were stored wait to be deleted', () => {
    const write = vi.fn();
    const nothing = { parts: () => [], entriesOf: () => [], incidents: () => [] };
    const journal = new Journal({
      ...nothing,
      lastSeq: () => 0,
      size: () => 0,
      read: () => new Map(),
      write,
    });
    const pod = fakeFor((observation) => journal.add(observation))
      .pod()
      .start();
    const read = (count: number) => Array.from({ length: count }, () => pod.metrics({ depth: 1 }));
    read(200);
    journal.ledger.flush(0);
    read(5000);
    const { rows, removed } = journal.ledger.changes();
    expect(removed.length).toBeGreaterThan(100);
    expect(removed.length).toBeLessThan(200);
    expect(rows.length).toBeLessThan(270);
  });

  it('past runs give way to the present, and their time is marked', () => {
    const { journal, fake } = setUp();
    const pod = fake.pod();
    for (let crash = 1; crash <= 5; crash++) {
      fake.wait(60);
      pod.start().log(`crash ${crash}`).exit(1);
    }
    prune(journal, defaultRetention, fake.now, () => true, journal.ledger.heldBytes - 1);
    expect(texts(journal)).toEqual(['crash 1', 'crash 3', 'crash 4', 'crash 5']);
    expect(journal.catalog.files.get(fake.key)?.part.dropped).toHaveLength(1);
  });
});

describe('retention', () => {
  function crashLoop(gapSeconds: number) {
    const { journal, fake } = setUp();
    fake.pod('old', {}, { revision: 'good' }).start().log('good start').ready().remove();
    const pod = fake.pod('new', {}, { revision: 'bad' });
    for (let crash = 1; crash <= 5; crash++) {
      fake.wait(gapSeconds);
      pod.start().log(`crash ${crash}`).exit(1);
    }
    return { journal, fake };
  }

  it('by size drops the first crash and the last good start last', () => {
    const { journal, fake } = crashLoop(60);
    const shrink = () => {
      prune(journal, { ...defaultRetention, maxBytes: journal.ledger.bytes - 1 }, fake.now, () => true);
      return texts(journal);
    };
    expect(shrink()).toEqual(['good start', 'crash 1', 'crash 3', 'crash 4', 'crash 5']);
    shrink();
    expect(shrink()).toEqual(['good start', 'crash 1', 'crash 5']);
    shrink();
    expect(shrink()).toEqual(['crash 5']);
    expect(modelOf(journal).entries(fake.now)[0]?.verdict).toBe('failing');
  });

  it('by size keeps the last good start of a revision over later runs that never turned Ready', () => {
    const { journal, fake } = setUp();
    for (const name of ['earlier good', 'last good', 'stopped early']) {
      const pod = fake.wait(60).pod(name).start().log(name);
      (name.endsWith('good') ? pod.ready() : pod).remove();
    }
    const shrink = () => {
      prune(journal, { ...defaultRetention, maxBytes: journal.ledger.bytes - 1 }, fake.now, () => true);
      return texts(journal);
    };
    expect(shrink()).toEqual(['last good', 'stopped early']);
    expect(shrink()).toEqual(['last good']);
  });

  it('by size keeps the last good start while a later run is under way, and may yet crash', () => {
    const { journal, fake } = setUp();
    fake.pod('good').start().log('last good').ready().remove();
    fake.wait(60).pod('stopped').start().log('stopped early').remove();
    fake.wait(60).pod('current').start().log('under way').ready();
    prune(journal, { ...defaultRetention, maxBytes: journal.ledger.bytes - 1 }, fake.now, () => true);
    expect(texts(journal)).toEqual(['last good', 'under way']);
  });

  it('levels off in an endless loop, and keeps its first crash and the last good start', () => {
    const { journal, fake } = setUp();
    fake.pod('old', {}, { revision: 'good' }).start().log('good start').ready().remove();
    const pod = fake.pod('new', {}, { revision: 'bad' });
    const rowsAfter = (from: number, to: number) => {
      for (let crash = from; crash <= to; crash++) {
        fake.wait(10);
        pod.start().log(`crash ${crash}`).exit(1);
        prune(journal, defaultRetention, fake.now, () => true);
      }
      return stored(journal).length;
    };
    expect(rowsAfter(1, 150)).toBe(rowsAfter(151, 300));
    const kept = texts(journal);
    expect([...kept.slice(0, 2), kept.at(-1)]).toEqual(['good start', 'crash 1', 'crash 300']);
    expect(kept).toHaveLength(pastRunsStored.ofContainer + 3);
    const ids = (model: ClusterModel) => model.detail(fake.key, null, fake.now)?.attempts.map(({ id }) => id);
    expect(ids(modelOf(journal))).toEqual(ids(fake.model));
  });

  it('levels off when pods crash and are replaced without end, and keeps the runs with evidence', () => {
    const { journal, fake } = setUp();
    fake.pod('old', {}, { revision: 'good' }).start().log('good start').ready().remove();
    for (let index = 1; index <= 400; index++) {
      fake.wait(10);
      fake.pod(`p${index}`, {}, { revision: 'bad' }).start().log(`crash ${index}`).exit(1).remove();
    }
    for (let index = 1; index <= 300; index++) {
      fake.wait(1);
      fake.pod(`unexamined${index}`, {}, { revision: 'bad' }).start().die(1, 'Error').remove();
    }
    prune(journal, defaultRetention, fake.now, () => true);
    const kept = texts(journal);
    expect([...kept.slice(0, 2), kept.at(-1)]).toEqual(['good start', 'crash 1', 'crash 400']);
    expect(kept).toHaveLength(pastRunsStored.ofController + 2);
  });

  it('by age does not stretch an old outage over the weeks that followed', () => {
    const journal = new Journal();
    for (const days of [0, 20]) {
      const at = days * day * 1000;
      journal.add({ type: 'disconnected', at, cluster: 'test', reason: 'refused' });
      journal.add({ type: 'connected', at: at + 1000, cluster: 'test' });
    }
    prune(journal, defaultRetention, 21 * day * 1000, () => true);
    expect(modelOf(journal).status().observedSince).toBe(1000);
  });

  it('by age spares the first crash while its loop lasts, and in the end takes everything', () => {
    const { journal, fake } = crashLoop(10 * day);
    prune(journal, defaultRetention, fake.now, () => true);
    expect(texts(journal)).toEqual(['crash 1', 'crash 3', 'crash 4', 'crash 5']);
    prune(journal, defaultRetention, fake.wait(15 * day).now, () => false);
    expect(stored(journal).map(({ type }) => type)).toEqual(['connected']);
  });
});
