import fc from 'fast-check';
import { expect, it } from 'vitest';
import { samples } from './testing/samples';
import { explain } from '../../explain/explain';
import { UnreadableInput } from '../saved';
import { encodings, pasteForms, readBytes, runtimeForms, toolForms } from './testing/forms';

const seeded = { seed: 20250304, numRuns: 300 };
const timeout = 60_000;
const unchanged = (lines: string[]) => lines;
const maybe = (forms: Record<string, typeof unchanged>) =>
  fc.constantFrom(unchanged, ...Object.values(forms));
const rewrites = fc.tuple(maybe(runtimeForms), maybe(toolForms), maybe(pasteForms));
const encoders = fc.constantFrom<(lines: string[]) => Uint8Array | Promise<Uint8Array>>(
  ...Object.values(encodings),
);

const fragments = fc.constantFrom(
  ...Object.values(samples).flat(),
  ...[
    '{',
    '}',
    '{"log":"\\u12',
    '{"log":"\\',
    '```',
    '$ kubectl logs',
    '> ',
    '\x1b[',
    'data:',
    '  a: |',
    'Events:',
  ],
  ...[
    'apiVersion: v1',
    'kind: Pod',
    'items:',
    '- ',
    'Name: x',
    'Containers:',
    '9999-99-99T99:99:99Z stdout P ',
  ],
);

it('answers or refuses any bytes', { timeout }, async () => {
  const lines = fc.array(fc.oneof(fragments, fc.string({ unit: 'binary' }), fc.json()), { maxLength: 30 });
  const saved = fc
    .tuple(lines, rewrites, encoders, fc.nat(40))
    .map(([text, steps, encode, cut]) => async () => {
      const bytes = await encode(steps.reduce((result, step) => step(result), text));
      return bytes.subarray(0, Math.max(0, bytes.length - cut));
    });
  const raw = fc.uint8Array({ maxLength: 300 }).map((bytes) => async () => bytes);
  const property = fc.asyncProperty(fc.oneof(raw, saved, saved), async (make) => {
    const outcome = await readBytes(await make()).then(
      (file) => explain([file], {}).explanation.schemaVersion,
      (error: unknown) => (error instanceof UnreadableInput ? 'refused' : error),
    );
    expect([1, 'refused']).toContainEqual(outcome);
  });
  await fc.assert(property, seeded);
});

it('names the same cause whatever the prefixes, line ends and noise', { timeout }, async () => {
  const noise = fc.array(
    fc.constantFrom(
      '',
      'I0304 09:30:00.000000       1 flags.go:64] FLAG: --spools="4"',
      '{"level":"debug","msg":"pattern table loaded","rows":12}',
      'using 2 threads',
    ),
    { maxLength: 5 },
  );
  const logs = fc.constantFrom(...Object.entries(samples));
  const property = fc.asyncProperty(
    logs,
    noise,
    rewrites,
    encoders,
    async ([id, log], extra, steps, encode) => {
      const lines = steps.reduce((result, step) => step(result), [...extra, ...log]);
      const { controllers } = explain([await readBytes(await encode(lines))], {}).explanation;
      expect(
        controllers.map(({ cause }) => cause?.id ?? 'none'),
        lines.join('\n'),
      ).toEqual([id]);
    },
  );
  await fc.assert(property, seeded);
});
