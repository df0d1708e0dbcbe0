import { formatDuration } from '../../lib/text/format';
import type { InformerSync, Span, SyncDetail } from '../../lib/view/detail';

type InformerState = InformerSync['state'];
export type Lane = SyncDetail['lanes'][number];

/** The unsynced first, in the order given. Those known to be at fault are the last to be left out. */
export function informersToShow(informers: Lane[], most: number): Lane[] {
  const isAtFault = ({ state, timedOut }: Lane): number => Number(timedOut ?? state === 'failing');
  const ordered = informers.toSorted((a, b) => Number(a.state === 'synced') - Number(b.state === 'synced'));
  const kept = new Set(ordered.toSorted((a, b) => isAtFault(b) - isAtFault(a)).slice(0, most));
  return ordered.filter((informer) => kept.has(informer));
}

/** With `timesUnknown`, `syncedAt` is only when whyz knew of the sync. */
export function informerStatus(
  informer: Lane,
  end: number,
  { hasEnded, timesUnknown }: { hasEnded: boolean; timesUnknown: boolean },
): string {
  const length = formatDuration(Math.max(0, (informer.syncedAt ?? end) - informer.startedAt));
  if (informer.state === 'synced')
    return informer.syncedAt === null
      ? 'synced, at an unknown time'
      : `synced ${timesUnknown ? 'within' : 'in'} ${length}`;
  if (informer.timedOut) return 'timed out';
  if (informer.state === 'failing') return hasEnded ? 'failed' : 'failing';
  if (hasEnded) return `${informer.state === 'listed' ? 'listed, but ' : ''}not synced when the run ended`;
  return informer.state === 'listed' ? 'listed, not yet synced' : `pending for ${length}`;
}

/** The states that a source went through, each lasting until the next. */
export function informerHistory(
  informer: InformerSync,
  present: number,
): (Span & { state: InformerState })[] {
  const changes = [
    { state: 'pending' as const, from: informer.startedAt },
    { state: 'failing' as const, from: informer.failingSince },
    { state: 'listed' as const, from: informer.listedAt },
    { state: 'synced' as const, from: informer.syncedAt },
  ]
    .flatMap(({ state, from }) => (from === null ? [] : [{ state, from }]))
    .sort((a, b) => a.from - b.from);
  return changes.map((change, index) => ({
    ...change,
    to: changes[index + 1]?.from ?? Math.max(present, change.from),
  }));
}
