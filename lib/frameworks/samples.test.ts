// Each file in `samples` holds what one framework emits, with `#>` after each piece for what that means.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { keptLog } from '../testing/saved-log';
import type { Framework } from './read/framework';
import { parseMetrics } from './read/metrics';
import { frameworkOf, frameworks } from './read/registry';

const folder = new URL('.', import.meta.url);
const names = readdirSync(folder).flatMap((file) => /^([a-z-]+)\.ts$/.exec(file)?.[1] ?? []);

function fields(...parts: (object | null | undefined)[]) {
  return parts
    .flatMap((part) => Object.entries(part ?? {}))
    .filter(([key, value]) => value !== null && !['kind', 'error', 'failed'].includes(key))
    .map(([key, value]) => ` ${key}=${typeof value === 'object' ? Object.values(value).join() : value}`)
    .join('');
}

function meaningOfLog(text: string) {
  const line = keptLog(text)
    .lines()
    .find(({ milestone, reconcile }) => milestone ?? reconcile);
  if (line?.milestone) return line.milestone.kind + fields(line.milestone);
  if (!line?.reconcile) return 'nothing';
  return (line.reconcile.failed ? 'failed' : 'succeeded') + fields(line.reconcile, line.origin);
}

function meaningOfMetrics(text: string) {
  const { queues = [], loops = [] } = parseMetrics(`${text}\n`) ?? {};
  return [
    ...queues.map((queue) => `queue${fields(queue)}`),
    ...loops.map((loop) => `loop${fields(loop)}`),
  ].join('; ');
}

describe.each(names)('%s', async (name) => {
  const [framework] = Object.values<Framework>(await import(`./${name}.ts`)) as [Framework];
  const file = readFileSync(new URL(`samples/${name}.txt`, folder), 'utf8');
  const samples = [...file.matchAll(/(?:\n\n|^(?!#))([^]+?)\n#> (.+)/g)].map(
    ([, text = '', meaning = '']) => ({
      text,
      meaning,
    }),
  );
  const ofMetrics = samples.filter(({ meaning }) => /^(?:queue|loop) /.test(meaning));
  const ofLog = samples.filter((sample) => !ofMetrics.includes(sample));

  test('is registered, and known by what it logs', () => {
    expect(frameworks).toContain(framework);
    expect(ofLog.map(({ text }) => frameworkOf(text))).toContain(framework);
  });

  test('has its samples read for what they mean', () => {
    expect([
      ...ofLog.map(({ text }) => ({ text, meaning: meaningOfLog(text) })),
      ...ofMetrics.map(({ text }) => ({ text, meaning: meaningOfMetrics(text) })),
    ]).toEqual([...ofLog, ...ofMetrics]);
  });

  test('loses none of them in the middle of a long log', () => {
    const routine = 'I0314 03:00:00.000000       1 main.go:1] "tick"\n'.repeat(400);
    for (const { text, meaning } of ofLog.filter((sample) => sample.meaning !== 'probe-echo'))
      expect(meaningOfLog(`${routine}${text}\n${routine}`), text).toBe(meaning);
  });

  test('has a sample of every wording and every metric', () => {
    const said = ofLog.flatMap(({ text }) =>
      keptLog(text)
        .lines()
        .map(({ record }) => [record.message, record.error].filter(Boolean).join(': ').trim()),
    );
    const series = ofMetrics.flatMap(({ text }) => text.match(/^\w+/gm) ?? []);
    const { milestones = [], reconciles = [], metrics = [] } = framework;
    expect([
      ...[...milestones, ...reconciles].filter(({ pattern }) => !said.some((text) => pattern.test(text))),
      ...metrics.filter(({ metric }) => !series.some((each) => metric.test(each))),
    ]).toEqual([]);
  });
});
