// The unit tests' files share a process, so each leaves the globals as it found them.
import { afterAll, vi } from 'vitest';

afterAll(() => {
  vi.useRealTimers().unstubAllGlobals().unstubAllEnvs().restoreAllMocks();
});
