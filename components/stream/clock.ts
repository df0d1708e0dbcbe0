import type { PlaybackRequest } from '../../lib/stream/messages';
import type { StreamState } from './state';

/** An outage that lies in the past is part of what is shown, and nothing is being retried. */
export function isStale({ link, source }: StreamState): boolean {
  return source !== null && (link === 'lost' || (source.connection === 'unreachable' && !source.past));
}

/** The moment that the data describes. It stands still while the data is stale, and so do the countdowns. */
export function dataTime({ link, heard, source }: StreamState, localNow: number): number {
  if (heard === null || source === null) return 0;
  if (source.connection === 'unreachable' && !source.past) return source.staleSince ?? heard.serverAt;
  if (link === 'lost') return heard.serverAt;
  const elapsed = Math.max(0, localNow - heard.localAt);
  const playback = source.recording ?? source.past;
  if (!playback) return heard.serverAt + elapsed;
  return Math.max(heard.serverAt, Math.min(playback.endsAt, heard.serverAt + elapsed * playback.speed));
}

/** How old stale data is. Null when it is current, when there never was any, and for the past. */
export function staleAge(state: StreamState, localNow: number): number | null {
  const { heard, source, link } = state;
  if (heard === null || source === null || source.past || !isStale(state)) return null;
  const elapsed = Math.max(0, localNow - heard.localAt);
  if (source.staleSince !== null) return Math.max(0, heard.serverAt + elapsed - source.staleSince);
  return link === 'lost' ? elapsed : null;
}

/** Where a recording stands still, or was asked to. Null while it plays, and for a live cluster. */
function pausedAt({ source, heard }: StreamState, wanted: PlaybackRequest): number | null {
  if (!source?.recording || (wanted.speed ?? source.recording.speed) > 0) return null;
  return wanted.at ?? heard?.serverAt ?? null;
}

type Steered = StreamState & { now: number; wanted: PlaybackRequest };

/** The moment of a live cluster's past that is shown, or was asked for. Null for its present, and for a recording. */
export function pastMoment({ source, wanted, now }: Steered): number | null {
  if (source === null || source.recording) return null;
  if (wanted.at !== undefined) return wanted.at;
  return source.past ? now : null;
}

/** The moment that links and exports carry. */
export function chosenMoment(view: Steered): number | null {
  return pastMoment(view) ?? pausedAt(view, view.wanted);
}

/** The data at hand is the present and the past was asked for, or the other way round. */
export function isCrossing(view: Steered): boolean {
  return (pastMoment(view) !== null) !== (view.source?.past !== undefined);
}

/** The open controller's clock, which stopped when whyz last saw its workload. */
export function controllerTime({ open, now }: Steered): number {
  return open?.detail?.deletedAt ?? open?.detail?.unwatchedSince ?? now;
}
