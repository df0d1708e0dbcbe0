import { csvFormat, dsvFormat } from 'd3-dsv';
import { expect, it } from 'vitest';
import { pod, readLines, startsAt, textsOf } from '../text/testing/forms';

const log = ['starting', 'dialling "db", password=hunter2x9', 'no settings found'];
/** Newest first, and the last two in one millisecond. */
const entries = log
  .map((line, index) => ({ line, ms: startsAt + Math.min(index, 1) * 1000 }))
  .map(({ line, ms }) => ({ line, ms, nanos: `${ms}000000`, date: new Date(ms).toISOString() }))
  .toReversed();
const labels = { namespace: 'textile', pod, container: 'manager' };
const names = { namespace_name: 'textile', pod_name: pod, container_name: 'manager' };
const wrapped = (line: string): string =>
  JSON.stringify({ stream: 'stderr', _p: 'F', log: line, kubernetes: names });
const pretty = (value: unknown): string => JSON.stringify(value, null, 2);
const each = (row: (entry: (typeof entries)[number]) => string): string => entries.map(row).join('\n');

const forms: Record<string, string> = {
  Loki: JSON.stringify({
    status: 'success',
    data: {
      resultType: 'streams',
      result: [{ stream: labels, values: entries.map(({ nanos, line }) => [nanos, line]) }],
    },
  }),
  logcli: `Common labels: {namespace="textile"}\n${each(({ date, line }) => `${date} {container="manager", pod="${pod}"}   ${line}`)}`,
  'logcli jsonl': each(({ date, line }) => JSON.stringify({ labels, line, timestamp: date })),
  'Grafana JSON': pretty(entries.map(({ nanos, line }) => ({ line, timestamp: nanos, fields: labels }))),
  'Grafana text': `Common labels: ${JSON.stringify(labels)}\nLine limit: 1000\n\n\n${each(({ ms, date, line }) => `${ms}\t${date}\t${line}`)}`,
  'Grafana CSV': csvFormat(
    entries.map(({ date, nanos, line }) => ({
      labels: JSON.stringify(labels),
      Time: date,
      Line: line,
      tsNs: nanos,
    })),
  ),
  'Google Cloud JSON': pretty(
    entries.map(({ date, line }) => ({
      insertId: 'a',
      textPayload: line,
      resource: { labels: names },
      timestamp: date,
    })),
  ),
  'Google Cloud CSV': csvFormat(
    entries.map(({ date, line }) => ({
      ...Object.fromEntries(Object.entries(names).map(([key, name]) => [`resource.labels.${key}`, name])),
      textPayload: line,
      timestamp: date,
    })),
  ),
  'CloudWatch events': pretty({
    events: entries.map(({ ms, line }) => ({ timestamp: ms, message: wrapped(line) })),
  }),
  'CloudWatch events, under a comment and after another key': `// from prod\n${pretty({ nextToken: 'a', events: entries.map(({ ms, line }) => ({ timestamp: ms, message: wrapped(line) })) })}`,
  'CloudWatch results': pretty({
    results: entries.map(({ date, line }) => [
      { field: '@timestamp', value: date },
      { field: '@message', value: wrapped(line) },
    ]),
  }),
  'CloudWatch JSON': pretty(
    entries.map(({ date, line }) => ({
      '@timestamp': date,
      '@message': JSON.parse(wrapped(line)) as unknown,
    })),
  ),
  'CloudWatch CSV, through a spreadsheet': `sep=;\n${dsvFormat(';').format(entries.map(({ date, line }) => ({ '@message': wrapped(line), '@timestamp': date })))}`,
  'CloudWatch CSV': csvFormat(
    entries.map(({ date, line }) => ({
      '@timestamp': date.replace('T', ' ').replace('Z', ''),
      '@message': wrapped(line),
    })),
  ),
};

it.each(Object.entries(forms))('reads %s as the container’s own log', async (_, text) => {
  const file = await readLines([text]);
  expect(textsOf(file)).toEqual(textsOf(await readLines(log)));
  expect(file.logs).toMatchObject([labels]);
  expect(file.logs[0]?.lines.map(({ at }) => at)).toEqual([startsAt, startsAt + 1000, startsAt + 1000]);
  expect(JSON.stringify(file.logs[0]?.lines)).not.toContain('hunter2x9');
});

it.each([
  pretty({ hits: { hits: entries.map((entry) => ({ _source: entry })) } }),
  csvFormat(entries.map(({ date, line }) => ({ Date: date, Host: 'a', Content: line }))),
  (forms.Loki ?? '').slice(0, -40),
])('says that it does not understand export %#', async (text) => {
  expect((await readLines([text])).notes).toEqual([
    expect.stringContaining('does not understand the format'),
  ]);
});

it('says that bare lines are newest first', async () => {
  const lines = [1, 2, 3, 4].map(
    (second) => `I0304 09:30:0${second}.000001       1 main.go:4${second}] ${'weft '.repeat(second)}`,
  );
  expect((await readLines(lines)).notes).toEqual([]);
  expect((await readLines(lines.toReversed())).notes).toEqual([expect.stringContaining('newest first')]);
});

it('takes no log of JSON records for an export', async () => {
  const record = JSON.stringify({ level: 'info', msg: 'listed', results: [{ name: 'a' }] });
  expect((await readLines([record, record])).notes).toEqual([]);
});
