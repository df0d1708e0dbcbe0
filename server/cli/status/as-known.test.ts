import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import type { Undated } from '../../../lib/observations/observation';
import { workloadFact } from '../../../lib/testing/facts';
import { FakePod } from '../../../lib/testing/fake-pod';
import { goPanic } from '../../../lib/testing/lines';
import { LiveFeed } from '../../feed/live-feed';
import type { Invocation } from '../invocation';
import { AsKnown } from './as-known';

function start(changes: Partial<Invocation> = {}, printsEntries = true) {
  const feed = new LiveFeed();
  const output = { out: '', err: '' };
  const invocation = {
    env: {} as NodeJS.ProcessEnv,
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([]),
    out: (text: string) => void (output.out += text),
    err: (text: string) => void (output.err += text),
    ...changes,
  };
  const known = new AsKnown(feed, invocation, printsEntries);
  const now = Date.now();
  const observe = (undated: Undated) => {
    feed.apply({ ...undated, at: now });
    known.note({ ...undated, at: now });
  };
  const add = (namespace: string) => {
    observe({ type: 'workload', workload: workloadFact({ namespace, name: 'operator', uid: namespace }) });
    return new FakePod({ key: `${namespace}/Deployment/operator`, now, observe }, namespace, {}, {}).start();
  };
  observe({ type: 'connected', cluster: 'test' });
  add('db').log(goPanic('boom')).exit(2);
  add('net').log(goPanic('bang')).exit(2);
  add('web').ready();
  return { known, output, observe, entry: feed.standing('db/Deployment/operator')!.entry };
}

describe('status, while it examines', () => {
  it('prints a failing controller once, when its namespace is done', () => {
    const { known, output } = start();
    known.noteExamined('web');
    expect(output.out).toBe('');
    known.noteExamined('db');
    known.noteExamined('db');
    expect(output.out.match(/FAILING \S+/g)).toEqual(['FAILING db/Deployment/operator']);
    expect(output.out).toContain('boom');
    expect(output.err).toBe('');
  });

  it('leaves one whose answer has changed since to be printed again', () => {
    const { known, entry } = start();
    expect(known.has(entry)).toBe(false);
    known.noteExamined('db');
    expect(known.has(entry)).toBe(true);
    expect(known.has({ ...entry, cause: { ...entry.cause!, id: 'oom-killed' } })).toBe(false);
  });

  it('takes back one that has stopped failing', () => {
    const { known, output, observe } = start();
    for (const namespace of ['db', 'net']) known.noteExamined(namespace);
    observe({ type: 'workload-gone', controller: 'db/Deployment/operator' });
    known.retract();
    expect(output.out.match(/\S+(?= has stopped failing)/g)).toEqual(['db/Deployment/operator']);
  });

  it('shows its progress on a terminal, and keeps it out of a JSON document', () => {
    const { known, output } = start({ isErrorTerminal: true }, false);
    known.noteExamined('db');
    expect(output.err).toMatch(/Examined 1 of 3 controllers…$/);
    known.eraseProgress();
    expect(output.err.endsWith('\r\u001b[K')).toBe(true);
    expect(output.out).toBe('');
  });
});
