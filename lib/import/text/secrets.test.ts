import { describe, expect, it } from 'vitest';
import { explain } from '../../explain/explain';
import {
  encodings,
  pasteForms,
  readBytes,
  readLines,
  runtimeForms,
  textsOf,
  toolForms,
} from './testing/forms';

const secret = 'c3Bvb2wtOTkxNw==';
const crash = 'panic: the warp snapped';
const ticks = Array.from({ length: 400 }, (_, n) => `{"level":"info","msg":"tick","n":${n}}`);
const pretty = (value: unknown) => JSON.stringify(value, null, 2).split('\n');
const manifest = { apiVersion: 'v1', data: { dye: secret }, kind: 'Secret' };
const podYaml = [
  'apiVersion: v1',
  'kind: Pod',
  'metadata:',
  '  name: loom-0',
  'spec:',
  '  containers:',
  '  - name: manager',
  '    env:',
];

const texts = {
  log: [
    `level=info msg=connecting password=${secret}`,
    `level=fatal msg="dial postgres://loom:${secret}@db:5432 failed"`,
  ],
  'private key': [
    'INFO key',
    '-----BEGIN PRIVATE KEY-----',
    'QUJD'.repeat(12) + secret,
    '-----END PRIVATE KEY-----',
    crash,
  ],
  'pretty JSON': pretty({
    level: 'fatal',
    msg: 'no',
    token: secret,
    env: [{ name: 'DB_PASSWORD', value: secret }],
  }),
  describe: [
    'Name:         loom-0',
    'Namespace:    textile',
    'Containers:',
    '  manager:',
    '    State:          Waiting',
    '      Reason:       CrashLoopBackOff',
    '    Environment:',
    `      DB_PASSWORD:  ${secret}`,
  ],
  'YAML env': [...podYaml, '    - name: DB_PASSWORD', `      value: ${secret}`],
  'YAML env in a block': [...podYaml, '    - name: API_TOKEN', '      value: |', `        ${secret}`],
  'YAML Secret': [
    'apiVersion: v1',
    'data:',
    `  dye: ${secret}`,
    'kind: Secret',
    'stringData:',
    '  file: |',
    `    ${secret}`,
  ],
  'JSON Secret': pretty(manifest),
  'applied Secret': [
    'INFO applying',
    JSON.stringify(manifest),
    JSON.stringify({ applied: JSON.stringify(manifest) }),
  ],
};

async function everythingIn(bytes: Uint8Array) {
  const file = await readBytes(bytes);
  return JSON.stringify([textsOf(file), file.objects, explain([file], {}).explanation]);
}

describe.each(Object.entries(texts))('a secret in %s', (_, lines) => {
  it('is gone in every encoding', async () => {
    for (const [name, encode] of Object.entries(encodings))
      expect(await everythingIn(await encode(lines)), name).not.toContain(secret.slice(0, 10));
  });

  it('is gone from the end of a long log, whose lines are redacted only when kept', async () => {
    const bytes = encodings.lf([...ticks, ...lines, ...ticks.slice(0, 3)]);
    expect(await everythingIn(bytes)).not.toContain(secret.slice(0, 10));
  });

  it('is gone under every prefix', async () => {
    for (const [name, rewrite] of Object.entries({ ...runtimeForms, ...toolForms, ...pasteForms }))
      expect(await everythingIn(encodings.lf(rewrite(['INFO start', ...lines]))), name).not.toContain(
        secret.slice(0, 10),
      );
  });
});

it('redacts a secret that colour codes or a runtime split', async () => {
  const parts = ['P INFO pass', `F word=${secret}`, `F \x1b[36mtoken\x1b[0m=${secret}`];
  const file = await readLines(parts.map((part) => `2025-03-04T09:30:00.000000001Z stdout ${part}`));
  expect(textsOf(file)).toEqual([['INFO password=[redacted]', 'token=[redacted]']]);
});

it('redacts the last lines of a key whose first line was dropped unread', async () => {
  const body = Array.from({ length: 200 }, () => 'QUJD'.repeat(16));
  const token = `{"level":"info","msg":"tick","token":"${secret}"}`;
  const [kept = []] = textsOf(await readLines([...ticks, '-----BEGIN PRIVATE KEY-----', ...body, token]));
  expect(kept.join()).not.toMatch(/BEGIN|QUJD/);
  expect(kept.slice(-2)).toEqual(['[redacted]', token.replace(secret, '[redacted]')]);
});

it('keeps the data of a log record', async () => {
  const record = { msg: 'refused', data: { code: 4031, verb: 'list', reason: 'no such shuttle' } };
  for (const lines of [pretty(record), [JSON.stringify(record)]])
    expect(textsOf(await readLines(lines))).toEqual([[JSON.stringify(record)]]);
});
