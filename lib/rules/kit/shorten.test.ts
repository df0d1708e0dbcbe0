import { expect, test } from 'vitest';
import { excerpt, gist } from './shorten';

const padding = 'while starting the next part: '.repeat(20);

test('a short error is quoted whole, without package names', () => {
  expect(excerpt('java.net.BindException: Address in use', 'in use', 100)).toBe(
    'BindException: Address in use',
  );
});

test('a long error keeps its root', () => {
  const quoted = excerpt(`${padding}dial tcp 10.0.0.9:80: i/o timeout`, 'i/o timeout', 80);
  expect(quoted).toMatch(/^….*dial tcp 10\.0\.0\.9:80: i\/o timeout$/);
  expect(quoted.length).toBeLessThanOrEqual(80);
});

test('decisive words in the middle are kept, with the end', () => {
  const quoted = excerpt(`${padding}code E42 ${padding}key expired`, 'code E42', 120);
  expect(quoted).toMatch(/code E42.*key expired$/);
  expect(quoted.length).toBeLessThanOrEqual(120);
});

test('with no rule to say what is decisive, a gist keeps the root and drops a long list', () => {
  const refusal = `${padding}secrets is forbidden: User "op" cannot create it, ${'metadata=null '.repeat(60)}status=Failure`;
  expect(gist(refusal, 160)).toContain('secrets is forbidden: User "op" cannot create it');
  const choices = Array.from({ length: 40 }, (_, index) => `kind${index}`).join();
  expect(gist(`resource widgets does not exist. Available: ${choices}`, 160)).toBe(
    'resource widgets does not exist. Available: kind0,kind1,kind2,…',
  );
});
