import type { SourceLane, Span } from '../../lib/view/detail';

type LaneState = SourceLane['state'];

const worstFirst: LaneState[] = ['failing', 'pending', 'listed', 'synced'];

export interface LoopLanes<Lane> {
  loop: string | null;
  /** Over all of the loop's sources, shown or not. */
  synced: number;
  started: number;
  lanes: Lane[];
}

/** The `most` worst lanes by control loop, the loop in most trouble first. */
export function groupLanes<Lane extends SourceLane>(lanes: Lane[], most: number): LoopLanes<Lane>[] {
  const shown = lanes
    .toSorted((a, b) => worstFirst.indexOf(a.state) - worstFirst.indexOf(b.state))
    .slice(0, most);
  return [...new Set(shown.map((lane) => lane.loop))].map((loop) => {
    const owned = lanes.filter((lane) => lane.loop === loop);
    return {
      loop,
      synced: owned.filter((lane) => lane.state === 'synced').length,
      started: owned.length,
      lanes: shown.filter((lane) => lane.loop === loop),
    };
  });
}

/** The states that a source went through, each lasting until the next. */
export function laneHistory(lane: SourceLane, present: number): (Span & { state: LaneState })[] {
  const changes = [
    { state: 'pending' as const, from: lane.startedAt },
    { state: 'failing' as const, from: lane.failingSince },
    { state: 'listed' as const, from: lane.listedAt },
    { state: 'synced' as const, from: lane.syncedAt },
  ]
    .flatMap(({ state, from }) => (from === null ? [] : [{ state, from }]))
    .sort((a, b) => a.from - b.from);
  return changes.map((change, index) => ({
    ...change,
    to: changes[index + 1]?.from ?? Math.max(present, change.from),
  }));
}
