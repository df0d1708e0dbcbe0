import type { ControllerDetail } from '../../lib/view/detail';
import { Player } from '../../server/feed/player';
import { demoPath } from '../../server/recording/demo';
import { readRecording } from '../../server/recording/read';

export const demo = await readRecording(demoPath);

/** Picks by what a controller shows, so that a new demo needs no new tests. `at` is when it first does. */
export function findController(
  wanted: (detail: ControllerDetail) => unknown,
): ControllerDetail & { at: number } {
  const player = new Player(demo, false);
  for (let at = demo.header.opensAt; at < demo.header.endsAt; at += 1000) {
    player.seek(at, 0);
    const { model } = player.current();
    for (const { key } of model.entries(at)) {
      const detail = model.detail(key, null, at);
      if (detail && wanted(detail)) return { ...detail, at };
    }
  }
  throw new Error(`The demo has no controller for: ${wanted.toString()}`);
}

/** Its charts show a run that died before its caches synced. */
export function diedSyncing({ focus, cause }: ControllerDetail): boolean {
  return cause?.id === 'cache-sync-timeout' && focus?.state === 'crashed' && focus.queues.value !== null;
}

export function isCrashing({ cause, crashes }: ControllerDetail): boolean {
  return cause !== null && crashes.length > 0;
}
