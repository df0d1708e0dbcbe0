import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Lab tests mostly wait for real timeouts, so more of them than cores can run at once.
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{lib,server,components,scripts,lab}/**/*.test.{ts,tsx}'],
          exclude: ['lab/{browser,e2e,package}/**'],
          testTimeout: 30_000,
          // Loading the rules anew for each file would take as long as the tests.
          isolate: false,
          setupFiles: ['lib/testing/setup.ts'],
          // A real thread needs the bundle, which the other projects run.
          alias: {
            './start-thread': new URL('./server/history/testing/start-thread.ts', import.meta.url).pathname,
          },
          // The default of one second would make each poll a test of the machine's speed.
          expect: { poll: { timeout: 20_000 } },
        },
      },
      {
        test: {
          name: 'browser',
          include: ['lab/browser/**/*.test.ts'],
          testTimeout: 60_000,
          expect: { poll: { timeout: 30_000 } },
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'package',
          include: ['lab/package/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'lab',
          include: ['lab/e2e/**/*.test.ts'],
          // A failure that comes once in many runs must quote its values in the summary.
          chaiConfig: { truncateThreshold: 0 },
          globalSetup: ['lab/e2e/global-setup.ts'],
          testTimeout: 240_000,
          expect: { poll: { timeout: 60_000, interval: 250 } },
          hookTimeout: 240_000,
        },
      },
    ],
  },
});
