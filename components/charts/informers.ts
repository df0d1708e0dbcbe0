import type { InformerSync, Span } from '../../lib/view/detail';

type InformerState = InformerSync['state'];

const worstFirst: InformerState[] = ['failing', 'pending', 'listed', 'synced'];

export interface LoopInformers<Track> {
  loop: string | null;
  /** Over all of the loop's sources, shown or not. */
  synced: number;
  started: number;
  informers: Track[];
}

/** The `most` worst informers by control loop, the loop in most trouble first. */
export function groupByLoop<Track extends InformerSync>(
  informers: Track[],
  most: number,
): LoopInformers<Track>[] {
  const shown = informers
    .toSorted((a, b) => worstFirst.indexOf(a.state) - worstFirst.indexOf(b.state))
    .slice(0, most);
  return [...new Set(shown.map((informer) => informer.loop))].map((loop) => {
    const owned = informers.filter((informer) => informer.loop === loop);
    return {
      loop,
      synced: owned.filter((informer) => informer.state === 'synced').length,
      started: owned.length,
      informers: shown.filter((informer) => informer.loop === loop),
    };
  });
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
