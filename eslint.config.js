import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const root = import.meta.dirname;
const tests = ['**/*.test.{ts,tsx}'];

const pure = 'lib/ is pure: take the time and all input as arguments.';
const impureGlobals = [
  ...['setTimeout', 'setInterval', 'setImmediate', 'requestAnimationFrame', 'performance'],
  ...['process', 'Buffer', 'fetch', 'window', 'document'],
];

export default [
  { ignores: ['dist', 'out', '.next', '.cache', 'next-env.d.ts'] },
  js.configs.recommended,
  ...tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: root } },
    rules: {
      ...tseslint.configs.recommendedTypeCheckedOnly.at(-1).rules,
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  { files: ['{app,components}/**/*.{ts,tsx}'], ...reactHooks.configs.flat.recommended },
  {
    files: ['lib/**/*.ts'],
    // Tests read their fixtures from disk.
    ignores: [...tests, 'lib/**/testing/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: builtinModules.map((name) => ({ name, message: pure })),
          patterns: [{ regex: '^node:', message: pure }],
        },
      ],
      'no-restricted-globals': ['error', ...impureGlobals.map((name) => ({ name, message: pure }))],
      'no-restricted-properties': ['error', { object: 'Date', property: 'now', message: pure }],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: pure },
      ],
    },
  },
];
