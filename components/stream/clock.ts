import type { PlaybackRequest } from '../../lib/stream/messages';
import type { StreamState } from './state';

export function isStale({ link, source }: StreamState): boolean {
  return source !== null && (link === 'lost' || source.connection === 'unreachable');
}

/** The moment that the data describes. It stands still while the data is stale, and so do the countdowns. */
export function dataTime({ link, heard, source }: StreamState, localNow: number): number {
  if (heard === null || source === null) return 0;
  if (source.connection === 'unreachable') return source.staleSince ?? heard.serverAt;
  if (link === 'lost') return heard.serverAt;
  const elapsed = Math.max(0, localNow - heard.localAt);
  if (source.recording === null) return heard.serverAt + elapsed;
  const { speed, endsAt } = source.recording;
  return Math.max(heard.serverAt, Math.min(endsAt, heard.serverAt + elapsed * speed));
}

/** How old stale data is. Null when it is current, or when there never was any. */
export function staleAge(state: StreamState, localNow: number): number | null {
  const { heard, source, link } = state;
  if (heard === null || source === null || !isStale(state)) return null;
  const elapsed = Math.max(0, localNow - heard.localAt);
  if (source.staleSince !== null) return Math.max(0, heard.serverAt + elapsed - source.staleSince);
  return link === 'lost' ? elapsed : null;
}

/** Where a recording stands still, or was asked to. Null while it plays, and for a live cluster. */
export function pausedAt({ source, heard }: StreamState, wanted: PlaybackRequest): number | null {
  if (!source?.recording || (wanted.speed ?? source.recording.speed) > 0) return null;
  return wanted.at ?? heard?.serverAt ?? null;
}
