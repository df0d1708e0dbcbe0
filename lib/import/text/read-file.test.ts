import { describe, expect, it } from 'vitest';
import { samples } from './testing/samples';
import { UnreadableInput } from '../saved';
import { limits } from './limits';
import {
  encodings,
  gzip,
  pasteForms,
  pod,
  readBytes,
  readLines,
  runtimeForms,
  startsAt,
  textsOf,
  toolForms,
} from './testing/forms';

const log = samples.panic;
const numbersOf = async (lines: string[]) =>
  (await readLines(lines)).logs[0]?.log.lines().map(({ number }) => number);

describe('saved forms', () => {
  it.each(Object.entries(encodings))('reads %s, wherever the chunks end', async (_, encode) => {
    for (const size of [1, 7, 65536])
      expect(textsOf(await readBytes(await encode(log), size))).toEqual([log]);
  });

  it.each(Object.entries({ ...runtimeForms, ...toolForms, ...pasteForms }))(
    'undoes %s',
    async (_, rewrite) => {
      for (const sample of Object.values(samples))
        expect(textsOf(await readLines(rewrite(sample)))).toEqual([sample]);
    },
  );

  it.each(Object.entries(runtimeForms))('takes the time from %s under another prefix', async (_, rewrite) => {
    const file = await readLines(toolForms.stern(rewrite(log)));
    expect(file.logs[0]?.log.lines()[1]).toMatchObject({ number: 2, at: startsAt + 1000, text: log[1] });
  });

  it.each([
    [['2025-03-04T09:30:00.120Z INFO warp: ready', '2025-03-04T09:30:01.450Z ERROR warp: snapped']],
    [['2025-03-04T09:30:00.120456789Z    INFO    setup    starting manager']],
    [['2025/03/04 09:30:00 one', '2025/03/04 09:30:00 two', '2025/03/04 09:30:01 three']],
    [['npm ERR! code 1', 'npm ERR! path /app', 'npm ERR! command failed']],
    [['sync failed: {"code":403}', 'sync failed: {"code":403}', 'sync failed: {"code":403}']],
    [['[+]ping ok', '[+]log ok', '[-]warp failed: reason withheld']],
    [['\tat a.B.c(B.java:1)', '\tat a.B.d(B.java:2)']],
    [['> loom@1.0.0 start', '> node loom.js', 'listening', 'ready']],
    [['+ kubectl get shuttles', 'run kubectl logs loom for more', 'cache is 90% full']],
  ])('leaves a log its own openings: %j', async (lines) => {
    expect(textsOf(await readLines(lines))).toEqual([lines]);
  });

  it('finds a prefix before plain errors', async () => {
    const lines = ['Error opening the warp', 'Error opening the weft', 'Error: giving up'];
    for (const rewrite of [toolForms['container name'], runtimeForms['short timestamps']])
      expect(textsOf(await readLines(rewrite(lines)))).toEqual([lines]);
  });

  it('keeps the numbers of the file', async () => {
    expect(await numbersOf(['```', '$ kubectl logs loom', 'one', 'two', '```'])).toEqual([3, 4]);
  });

  it('reads lines cut at either end', async () => {
    const lines = toolForms.stern(runtimeForms.docker(log));
    const file = await readLines(['of a line', ...lines, `${pod} manager {"log":"exit sta`]);
    expect(textsOf(file)).toEqual([['of a line', ...log, 'exit sta']]);
  });

  it('joins the parts of a CRI line, by channel', async () => {
    const parts = ['stderr P the warp ', 'stdout F aside', 'stderr F snapped', 'stderr P and th'];
    const file = await readLines(parts.map((part) => `2025-03-04T09:30:00.000000001Z ${part}`));
    expect(textsOf(file)).toEqual([['aside', 'the warp snapped', 'and th']]);
  });

  it('joins pretty-printed records, and numbers them by their first line', async () => {
    const records = [
      { level: 'info', msg: 'a: b', spools: [1, { n: 2 }] },
      { level: 'error', msg: 'snapped' },
    ];
    const lines = records.flatMap((record) => JSON.stringify(record, null, 2).split('\n'));
    const joined = [records.map((record) => JSON.stringify(record))];
    expect(textsOf(await readLines(runtimeForms.timestamps(lines)))).toEqual(joined);
    expect(textsOf(await readLines(lines.slice(0, -1)))).toEqual(joined);
    expect(await numbersOf(lines)).toEqual([1, 11]);
    expect(await numbersOf(['{', 'not JSON', '}'])).toEqual([1, 2, 3]);
  });
});

describe('whose log it is', () => {
  it.each([
    '$ kubectl logs -n textile loom-0 -c manager --previous',
    'kubectl --namespace=textile logs pod/loom-0 manager -p 2>&1 | tail',
    'PS C:\\ops> kubectl.exe logs --tail 50 loom-0 --container manager -p -n "textile"',
    '[root@node-a ~]# k -ntextile logs -p loom-0 -c manager',
    '➜  ops git:(main) ✗ oc logs loom-0 -n textile -c manager --previous=true',
  ])('reads %s', async (prompt) => {
    const file = await readLines([prompt, ...pasteForms.indented(log)]);
    expect(file.logs).toMatchObject([
      { namespace: 'textile', pod: 'loom-0', container: 'manager', previous: true },
    ]);
    expect(textsOf(file)).toEqual([log]);
  });

  it('starts a log at each command', async () => {
    const file = await readLines(['$ kubectl logs deploy/a', 'one', '$ kubectl logs deploy/b', 'two']);
    expect(textsOf(file)).toEqual([['one'], ['two']]);
    expect(file.logs.map((saved) => saved.pod)).toEqual([null, null]);
  });

  it('parts interleaved containers, up to a limit', async () => {
    const lines = Array.from({ length: 80 }, (_, index) => `[pod/loom-0/c${index % 40}] line ${index}`);
    const file = await readLines(['+ loom-0 › c0', ...lines]);
    expect(file.logs).toHaveLength(limits.logs);
    expect(textsOf(file)[1]).toEqual(['line 1', 'line 41']);
    expect(file.notes).toEqual([expect.stringContaining('left out 16 lines')]);
  });
});

describe('bad input', () => {
  const text = (content: string) => new TextEncoder().encode(content);

  it.each([
    ['it is empty', text('')],
    ['it is empty', text(' \r\n\t\n')],
    ['it is empty', text('\ufeff')],
    ['it is empty', text('$ kubectl logs loom-0\n')],
    ['it is binary', new Uint8Array(500)],
    ['it is binary', Uint8Array.from({ length: 5000 }, (_, at) => (at * 167) % 256)],
    ['it is a zip archive', text('PK\x03\x04 and so on')],
    ['its gzip data is damaged', Uint8Array.of(0x1f, 0x8b, 1, 2, 3, 4, 5)],
  ])('says that %s', async (cause, bytes) => {
    await expect(readBytes(bytes)).rejects.toThrow(UnreadableInput);
    await expect(readBytes(bytes)).rejects.toThrow(`Cannot read saved.txt: ${cause}`);
  });

  it('reads a gzip file as far as it goes', async () => {
    const whole = await gzip(text(Array.from({ length: 9000 }, (_, index) => `pick ${index}\n`).join('')));
    const file = await readBytes(whole.subarray(0, whole.length / 2));
    expect(textsOf(file)[0]?.[0]).toBe('pick 0');
    expect(file.notes).toEqual([expect.stringContaining('cut short')]);
  });

  it('cuts a long line visibly', async () => {
    const file = await readLines(['weft '.repeat(40_000), 'next']);
    expect(textsOf(file)[0]?.map((line) => [line.length, line.at(-1)])).toEqual([
      [limits.lineChars, '…'],
      [4, 't'],
    ]);
    expect(file.notes).toEqual([expect.stringContaining('1 line of saved.txt')]);
  });

  it('streams a large log, and refuses a large document', async () => {
    const blanks = '\n'.repeat(limits.documentLines);
    const file = await readBytes(text(`first${blanks}\nlast`));
    expect(file.logs[0]?.log.lines().at(-1)).toMatchObject({
      number: limits.documentLines + 2,
      text: 'last',
    });
    await expect(readBytes(text(`apiVersion: v1\nitems:${blanks}`))).rejects.toThrow(
      'YAML of more than 16 MiB',
    );
    const list = '{\n    "apiVersion": "v1",\n    "kind": "List",\n    "items": []\n}';
    expect((await readBytes(text(list + blanks))).objects).not.toBeNull();
    await expect(readBytes(text(list + '\n'.repeat(limits.large.lines)))).rejects.toThrow(
      'JSON of more than 192 MiB',
    );
  }, 60_000);
});
