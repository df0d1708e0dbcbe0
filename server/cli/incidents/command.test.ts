import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { run } from '../run';

async function incidents(...args: string[]): Promise<{ code: number; out: string; err: string }> {
  const said = { out: '', err: '' };
  const code = await run(['incidents', '--demo', ...args], {
    env: {},
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([]),
    out: (text) => (said.out += text),
    err: (text) => (said.err += text),
  });
  return { code, ...said };
}

test('it lists all of a recording within 80 columns, and exits 0', async () => {
  const { code, out } = await incidents();
  expect(code).toBe(0);
  expect(out).toContain('✕ FAILING billing/Deployment/invoice-operator');
  expect(out.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test('a name narrows it, and a duration counts back from the end', async () => {
  const listed = async (since: string) =>
    JSON.parse((await incidents('deploy/invoice-operator', '--json', '--since', since)).out).incidents;
  expect(await listed('1d')).toMatchObject([{ name: 'invoice-operator', cause: { id: 'rbac-denied' } }]);
  expect(await listed('1s')).toEqual([]);
});

test.each([
  [['--since', 'yesterday'], 'such as 12h'],
  [['--until', '2026-03-14'], 'RFC 3339'],
  [['--since', '2026-03-14T04:00:00Z', '--until', '2026-03-14T03:00:00Z'], 'begin after its end'],
])('%j is refused', async (args, why) => {
  expect(await incidents(...args)).toMatchObject({ code: 2, err: expect.stringContaining(why) });
});
