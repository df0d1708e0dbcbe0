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
          exclude: ['lab/{browser,e2e}/**'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'browser',
          include: ['lab/browser/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: 'lab',
          include: ['lab/e2e/**/*.test.ts'],
          globalSetup: ['lab/e2e/global-setup.ts'],
          testTimeout: 240_000,
          hookTimeout: 240_000,
        },
      },
    ],
  },
});
