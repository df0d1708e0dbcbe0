import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Recording } from '../../server/recording/format';
import { writeRecording } from '../../server/recording/write';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';

export async function startReplay(recording: Recording): Promise<RunningWhyz> {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-replay-'));
  try {
    const file = join(folder, 'recording.whyz');
    await writeRecording(file, recording);
    return await startWhyz(['--replay', file]);
  } finally {
    // whyz has read all of it by the time it serves.
    rmSync(folder, { recursive: true });
  }
}

/** The address that shows a recording paused at a moment, so that nothing depends on how fast a test runs. */
export function pausedAt(url: string, at: number): string {
  return `${url}${url.includes('?') ? '&' : '?'}at=${new Date(at).toISOString()}`;
}
