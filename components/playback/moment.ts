import { momentInUrl, momentParam, pushParams, replaceParams } from '../shared/url';
import { chosenMoment, pastMoment } from '../stream/clock';
import { readStream, steer } from '../stream/hooks';

// The URL names a moment exactly while a recording is paused, or a live cluster is shown as it was.
// So Back and a pasted link both lead there.

/** The address's moment when it was last written or obeyed. A drag and playing both run ahead of it. */
let addressed: number | null | undefined;

function address(write: typeof pushParams, at: number | null): void {
  addressed = at;
  write(momentParam(at));
}

/** Ends a drag. */
export function noteMoment(at: number): void {
  address(replaceParams, at);
}

export function pauseAt(at: number): void {
  steer({ at, speed: 0 });
  noteMoment(at);
}

export function play(at: number, speed: number): void {
  steer({ at, speed });
  if (readStream().source?.recording) address(pushParams, null);
}

/** Pauses at another moment, in a step that Back undoes. */
export function jump(to: number): void {
  const view = readStream();
  const from = view.source?.recording ? (view.wanted.at ?? view.now) : pastMoment(view);
  steer({ at: to, speed: 0 });
  address(replaceParams, from);
  address(pushParams, to);
}

export function returnToLive(): void {
  steer({ at: null });
  address(pushParams, null);
}

/** After a link, Back or Forward. None ends a recording's pause: an address from before it takes the paused moment. */
export function followUrl(): void {
  const view = readStream();
  const at = momentInUrl();
  if (at === addressed) return;
  addressed = at;
  const chosen = chosenMoment(view);
  if (view.source === null || (at === chosen && !view.source.past?.speed)) return;
  if (at !== null) steer({ at, speed: 0 });
  else if (view.source.recording) address(replaceParams, chosen);
  else steer({ at: null });
}

/** whyz may answer a moment with the present. Returns the address's moment, if it had to be dropped. */
export function correctUrl(): number | null {
  const view = readStream();
  const [inUrl, shown] = [momentInUrl(), pastMoment(view)];
  if (view.source === null || view.source.recording || (inUrl === null) === (shown === null)) return null;
  address(replaceParams, shown);
  return inUrl;
}
