import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Observation } from '../../../lib/observations/observation';
import { workloadFact } from '../../../lib/testing/facts';
import { Story } from '../../../lib/testing/story';

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-history-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A story whose observations also go to `listener`, from its first. */
export function storyFor(listener: (observation: Observation) => void): Story {
  const story = new Story();
  listener({ type: 'connected', at: story.now, cluster: 'test' });
  listener({ type: 'workload', at: story.now, workload: workloadFact() });
  const apply = story.board.apply.bind(story.board);
  story.board.apply = (observation): void => {
    apply(observation);
    listener(observation);
  };
  return story;
}
