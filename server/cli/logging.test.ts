import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { announce, notify, type Invocation } from './invocation';
import { withLog, type LogFlags } from './logging';

const url = 'http://127.0.0.1:7333';
const pod = { KUBERNETES_SERVICE_HOST: 'api.test' };

async function logged(flags: Partial<LogFlags>, env: object, act: (invocation: Invocation) => void) {
  const written = { out: '', err: '' };
  const invocation: Invocation = {
    env: env as NodeJS.ProcessEnv,
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([]),
    out: (text) => (written.out += text),
    err: (text) => (written.err += text),
  };
  const code = await withLog({ logLevel: 'info', ...flags }, invocation, async (inner) => (act(inner), 0));
  const records = () =>
    written.err
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { code, ...written, records };
}

function startAndWarn(invocation: Invocation) {
  announce(invocation, 'watching prod', url);
  notify(invocation, 'Still trying.');
}

test.each([
  [{}, {}],
  [{ logFormat: 'text' as const }, pod],
])('text keeps the address on standard output (%#)', async (flags, env) => {
  expect(await logged(flags, env, startAndWarn)).toMatchObject({
    out: `whyz is watching prod at ${url}\n`,
    err: 'whyz: Still trying.\n',
  });
});

test('in a pod, everything is a JSON record on standard error', async () => {
  const { out, records } = await logged({}, pod, startAndWarn);
  expect(out).toBe('');
  expect(records()).toMatchObject([
    { level: 'info', url, time: expect.stringMatching(/^\d{4}-.*Z$/) },
    { level: 'warn', msg: 'Still trying.' },
    { level: 'info', msg: 'Stopped.' },
  ]);
});

test('the level drops what is below it', async () => {
  expect((await logged({ logLevel: 'warn' }, pod, startAndWarn)).records()).toMatchObject([
    { level: 'warn' },
  ]);
});

test('the failure that ends it is one record, without a token or a control character', async () => {
  const { code, err, records } = await logged({}, pod, () => {
    throw new Error('plugin said\n\u001b[31mAuthorization: Bearer c2VjcmV0LXRva2VuLTEyMzQ1 100%s');
  });
  expect(code).toBe(2);
  expect(records()).toMatchObject([{ level: 'error', msg: expect.stringMatching(/^plugin said .*100%s$/) }]);
  expect(err).not.toMatch(/c2VjcmV0|u001b/);
});
