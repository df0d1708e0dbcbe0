import type { KeptLine } from '../model/kept-log';
import type { SourceLane } from '../view/detail';
import { electionTraitsOf } from './frameworks';

/** Stands for the informers of a wait that does not name them. */
export const unnamedSources = 'all caches';

export interface Lane extends SourceLane {
  /** The latest line that shows this very source failing. */
  failure: KeptLine | null;
  /** Known only from a reflector's own lines: nothing says that the start waits for it. */
  incidental: boolean;
  /** The latest line of a hand-written wait, whose end may never be logged. */
  openEndedWait: KeptLine | null;
}

export function newLane(loop: string | null, source: string, at: number, incidental: boolean): Lane {
  const unset = { failingSince: null, listedAt: null, syncedAt: null, error: null, failure: null };
  return { loop, source, state: 'pending', startedAt: at, incidental, openEndedWait: null, ...unset };
}

export function markSynced(lane: Lane, at: number): void {
  if (lane.state === 'synced') return;
  Object.assign(lane, {
    state: 'synced',
    syncedAt: Math.max(at, lane.startedAt),
    error: null,
    failure: null,
  });
}

function startSource(lanes: Lane[], loop: string | null, source: string, at: number): void {
  const ofKind = lanes.filter((lane) => lane.source === source);
  if (loop === null ? ofKind.length > 0 : ofKind.some((lane) => lane.loop === loop)) return;
  // A wait that named no informer may say later which one it is for.
  const isUnnamed = (lane: Lane): boolean =>
    loop !== null && lane.loop === loop && lane.source === unnamedSources;
  const unnamed = lanes.find((lane) => isUnnamed(lane) && lane.state !== 'synced' && !lane.openEndedWait);
  const unowned = ofKind.find((lane) => lane.incidental && lane.state !== 'synced');
  if (unnamed) unnamed.source = source;
  else if (unowned) Object.assign(unowned, { loop, incidental: false });
  else lanes.push(newLane(loop, source, at, loop === null));
}

/** A loop may wait for its informers one after another, and many loops may wait under no name. */
function startWait(
  lanes: Lane[],
  loop: string | null,
  line: KeptLine,
  endIsLogged: boolean,
  at: number,
): void {
  const earlier = lanes.findLast((lane) => lane.loop === loop && !lane.incidental);
  const mayRepeat = loop === null || endIsLogged;
  const isNew =
    !earlier ||
    (mayRepeat && earlier.state === 'synced') ||
    (loop === null && endIsLogged && !earlier.openEndedWait);
  const lane = isNew ? newLane(loop, unnamedSources, at, false) : earlier;
  if (isNew) lanes.push(lane);
  if (lane.source === unnamedSources && !endIsLogged && (isNew || lane.openEndedWait))
    lane.openEndedWait = line;
}

function openLanes(lanes: Lane[], source: string): Lane[] {
  return lanes.filter((lane) => lane.source === source && lane.state !== 'synced');
}

function finishLoop(lanes: Lane[], loop: string | null, hasWorkers: boolean, at: number): void {
  // A line that names no loop can only end waits that are as anonymous, or a wait logged just once.
  const open = lanes.filter((lane) => lane.state !== 'synced' && !lane.incidental);
  const own = open.filter((lane) => lane.loop === loop);
  const isKnown = lanes.some((lane) => lane.loop === loop);
  const anonymous = isKnown ? [] : open.filter((lane) => lane.loop === null);
  const lone = loop === null && open.length === 1 && open[0]?.source === unnamedSources ? open : [];
  const ended = [own, anonymous, lone].find((group) => group.length > 0) ?? [];
  // Each nameless wait of a library logs an end of its own.
  const counted = hasWorkers
    ? []
    : ended.filter((lane) => lane.loop === null && lane.source === unnamedSources && !lane.openEndedWait);
  for (const lane of ended) if (counted.indexOf(lane) < 1) markSynced(lane, at);
  if (lanes.some((lane) => !lane.incidental && lane.state !== 'synced')) return;
  // A failing kind that held nothing up has either recovered or will show itself again.
  lanes.splice(0, lanes.length, ...lanes.filter((lane) => lane.state !== 'failing'));
  for (const lane of lanes) markSynced(lane, at);
}

/** A lane for each source that the log names, in the order in which they started. */
export function lanesFromLog(lines: KeptLine[]): Lane[] {
  const lanes: Lane[] = [];
  const working = new Set<string>();
  const { afterSync } = electionTraitsOf({ lines });
  // A library's helpers wait as namelessly as the controller's own loops.
  const helpers = { starting: 0, waiting: 0, areNamed: false };
  let at = 0;
  for (const line of lines) {
    at = line.at ?? at;
    const { milestone } = line;
    switch (milestone?.kind) {
      case 'source-started':
        // A watch added to a running loop gets no second `Starting workers`.
        if (!working.has(milestone.loop ?? '')) startSource(lanes, milestone.loop, milestone.source, at);
        break;
      case 'helper':
        helpers.areNamed ||= !milestone.starts;
        helpers.starting = helpers.areNamed ? 0 : helpers.starting + 1;
        break;
      case 'election-started':
        if (afterSync) for (const { loop } of [...lanes]) finishLoop(lanes, loop, true, at);
        break;
      case 'sync-started':
        working.delete(milestone.loop ?? '');
        if (milestone.loop === null && helpers.waiting < helpers.starting) helpers.waiting++;
        else startWait(lanes, milestone.loop, line, milestone.endIsLogged ?? false, at);
        break;
      case 'source-listed':
        startSource(lanes, null, milestone.source, at);
        for (const lane of openLanes(lanes, milestone.source)) {
          Object.assign(lane, { state: 'listed', listedAt: lane.listedAt ?? at, error: null, failure: null });
        }
        break;
      case 'source-failing':
        if (openLanes(lanes, milestone.source).length === 0)
          lanes.push(newLane(null, milestone.source, at, true));
        for (const lane of openLanes(lanes, milestone.source)) {
          lane.failingSince ??= at;
          Object.assign(lane, { state: 'failing', error: milestone.error, failure: line });
        }
        break;
      case 'sync-finished':
      case 'workers-started':
        if (milestone.kind === 'sync-finished' && milestone.loop === null && helpers.waiting > 0) {
          helpers.waiting--;
          helpers.starting--;
          break;
        }
        finishLoop(lanes, milestone.loop, milestone.kind === 'workers-started', at);
        if (milestone.loop) working.add(milestone.loop);
        break;
    }
  }
  return lanes;
}
