import type { KeptLine } from '../model/kept-log';
import type { SourceLane } from '../view/detail';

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
  const unowned = ofKind.find((lane) => lane.incidental && lane.state !== 'synced');
  if (unowned) Object.assign(unowned, { loop, incidental: false });
  else lanes.push(newLane(loop, source, at, loop === null));
}

/** client-go's helper always logs the end of its wait. */
function promisesEnd({ record, text }: KeptLine, loop: string | null): boolean {
  return (
    /^Waiting for caches to sync\b/.test(record.message) &&
    (loop !== null || text.includes('shared_informer.go'))
  );
}

function startWait(lanes: Lane[], loop: string | null, line: KeptLine, at: number): void {
  const earlier = lanes.findLast((lane) => lane.loop === loop && !lane.incidental);
  const isNew = !earlier || (loop === null && earlier.state === 'synced');
  const lane = isNew ? newLane(loop, unnamedSources, at, false) : earlier;
  if (isNew) lanes.push(lane);
  if (lane.source === unnamedSources && !promisesEnd(line, loop)) lane.openEndedWait = line;
}

function openLanes(lanes: Lane[], source: string): Lane[] {
  return lanes.filter((lane) => lane.source === source && lane.state !== 'synced');
}

function finishLoop(lanes: Lane[], loop: string | null, at: number): void {
  // A line that names no loop can only end waits that are as anonymous, or a wait logged just once.
  const open = lanes.filter((lane) => lane.state !== 'synced' && !lane.incidental);
  const own = open.filter((lane) => lane.loop === loop);
  const anonymous = open.filter((lane) => lane.loop === null);
  const lone = loop === null && open.length === 1 && open[0]?.source === unnamedSources ? open : [];
  const ended = [own, anonymous, lone].find((group) => group.length > 0) ?? [];
  for (const lane of ended) markSynced(lane, at);
  if (lanes.some((lane) => !lane.incidental && lane.state !== 'synced')) return;
  // A failing kind that held nothing up has either recovered or will show itself again.
  lanes.splice(0, lanes.length, ...lanes.filter((lane) => lane.state !== 'failing'));
  for (const lane of lanes) markSynced(lane, at);
}

/** A lane for each source that the log names, in the order in which they started. */
export function lanesFromLog(lines: KeptLine[]): Lane[] {
  const lanes: Lane[] = [];
  const working = new Set<string>();
  let at = 0;
  for (const line of lines) {
    at = line.at ?? at;
    const { milestone } = line;
    switch (milestone?.kind) {
      case 'source-started':
        // A watch added to a running loop gets no second `Starting workers`.
        if (!working.has(milestone.loop ?? '')) startSource(lanes, milestone.loop, milestone.source, at);
        break;
      case 'sync-started':
        startWait(lanes, milestone.loop, line, at);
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
        finishLoop(lanes, milestone.loop, at);
        if (milestone.loop) working.add(milestone.loop);
        break;
    }
  }
  return lanes;
}
