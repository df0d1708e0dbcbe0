import { momentInUrl, momentParam, pushParams, replaceParams } from '../shared/url';
import { pausedAt } from '../stream/clock';
import { readStream, steer } from '../stream/hooks';

// The URL names a moment exactly while a recording is paused, so Back and a pasted link both lead there.

export function pause(at: number): void {
  steer({ at, speed: 0 });
  replaceParams(momentParam(at));
}

export function play(at: number, speed: number): void {
  steer({ at, speed });
  pushParams(momentParam(null));
}

/** Pauses at another moment, in a step that Back undoes. */
export function jump(from: number, to: number): void {
  steer({ at: to, speed: 0 });
  replaceParams(momentParam(from));
  pushParams(momentParam(to));
}

/** After Back or Forward. */
export function followUrl(): void {
  const view = readStream();
  const at = momentInUrl();
  if (!view.source?.recording || at === pausedAt(view, view.wanted)) return;
  steer(at === null ? { speed: 1 } : { at, speed: 0 });
}
