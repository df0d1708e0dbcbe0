import { momentInUrl, momentParam, pushParams, replaceParams } from '../shared/url';
import { pausedAt } from '../stream/clock';
import { readStream, steer } from '../stream/hooks';

// The URL names a moment exactly while a recording is paused, so Back and a pasted link both lead there.

export function pauseAt(at: number): void {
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

/** After Back or Forward. Neither ends a pause: an address from before it takes the paused moment. */
export function followUrl(): void {
  const view = readStream();
  const at = momentInUrl();
  const paused = pausedAt(view, view.wanted);
  if (!view.source?.recording || at === paused) return;
  if (at === null) replaceParams(momentParam(paused));
  else steer({ at, speed: 0 });
}
