import type { KeptLine } from '../model/kept-log';
import type { InformerSync } from '../view/detail';
import { electionTraitsOf } from './frameworks';

/** Stands for the informers of a wait that does not name them. */
export const unnamedSources = 'all caches';

export interface Informer extends InformerSync {
  /** The latest line that shows this very source failing. */
  failure: KeptLine | null;
  /** Known only from a reflector's own lines: nothing says that the start waits for it. */
  incidental: boolean;
  /** The latest line of a hand-written wait, whose end may never be logged. */
  openEndedWait: KeptLine | null;
}

export function newInformer(loop: string | null, source: string, at: number, incidental: boolean): Informer {
  const unset = { failingSince: null, listedAt: null, syncedAt: null, error: null, failure: null };
  return { loop, source, state: 'pending', startedAt: at, incidental, openEndedWait: null, ...unset };
}

export function markSynced(informer: Informer, at: number): void {
  if (informer.state === 'synced') return;
  Object.assign(informer, {
    state: 'synced',
    syncedAt: Math.max(at, informer.startedAt),
    error: null,
    failure: null,
  });
}

function startSource(informers: Informer[], loop: string | null, source: string, at: number): void {
  const ofKind = informers.filter((informer) => informer.source === source);
  if (loop === null ? ofKind.length > 0 : ofKind.some((informer) => informer.loop === loop)) return;
  // A wait that named no informer may say later which one it is for.
  const isUnnamed = (informer: Informer): boolean =>
    loop !== null && informer.loop === loop && informer.source === unnamedSources;
  const unnamed = informers.find(
    (informer) => isUnnamed(informer) && informer.state !== 'synced' && !informer.openEndedWait,
  );
  const unowned = ofKind.find((informer) => informer.incidental && informer.state !== 'synced');
  if (unnamed) unnamed.source = source;
  else if (unowned) Object.assign(unowned, { loop, incidental: false });
  else informers.push(newInformer(loop, source, at, loop === null));
}

/** A loop may wait for its informers one after another, and many loops may wait under no name. */
function startWait(
  informers: Informer[],
  loop: string | null,
  line: KeptLine,
  endIsLogged: boolean,
  at: number,
): void {
  const earlier = informers.findLast((informer) => informer.loop === loop && !informer.incidental);
  const mayRepeat = loop === null || endIsLogged;
  const isNew =
    !earlier ||
    (mayRepeat && earlier.state === 'synced') ||
    (loop === null && endIsLogged && !earlier.openEndedWait);
  const informer = isNew ? newInformer(loop, unnamedSources, at, false) : earlier;
  if (isNew) informers.push(informer);
  if (informer.source === unnamedSources && !endIsLogged && (isNew || informer.openEndedWait))
    informer.openEndedWait = line;
}

function openInformers(informers: Informer[], source: string): Informer[] {
  return informers.filter((informer) => informer.source === source && informer.state !== 'synced');
}

function finishLoop(informers: Informer[], loop: string | null, hasWorkers: boolean, at: number): void {
  // A line that names no loop can only end waits that are as anonymous, or a wait logged just once.
  const open = informers.filter((informer) => informer.state !== 'synced' && !informer.incidental);
  const own = open.filter((informer) => informer.loop === loop);
  const isKnown = informers.some((informer) => informer.loop === loop);
  const anonymous = isKnown ? [] : open.filter((informer) => informer.loop === null);
  const lone = loop === null && open.length === 1 && open[0]?.source === unnamedSources ? open : [];
  const ended = [own, anonymous, lone].find((group) => group.length > 0) ?? [];
  // Each nameless wait of a library logs an end of its own.
  const counted = hasWorkers
    ? []
    : ended.filter(
        (informer) => informer.loop === null && informer.source === unnamedSources && !informer.openEndedWait,
      );
  for (const informer of ended) if (counted.indexOf(informer) < 1) markSynced(informer, at);
  if (informers.some((informer) => !informer.incidental && informer.state !== 'synced')) return;
  // A failing kind that held nothing up has either recovered or will show itself again.
  informers.splice(0, informers.length, ...informers.filter((informer) => informer.state !== 'failing'));
  for (const informer of informers) markSynced(informer, at);
}

/** An informer for each source that the log names, in the order in which they started. */
export function informersFromLog(lines: KeptLine[]): Informer[] {
  const informers: Informer[] = [];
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
        if (!working.has(milestone.loop ?? '')) startSource(informers, milestone.loop, milestone.source, at);
        break;
      case 'helper':
        helpers.areNamed ||= !milestone.starts;
        helpers.starting = helpers.areNamed ? 0 : helpers.starting + 1;
        break;
      case 'election-started':
        if (afterSync) for (const { loop } of [...informers]) finishLoop(informers, loop, true, at);
        break;
      case 'sync-started':
        working.delete(milestone.loop ?? '');
        if (milestone.loop === null && helpers.waiting < helpers.starting) helpers.waiting++;
        else startWait(informers, milestone.loop, line, milestone.endIsLogged ?? false, at);
        break;
      case 'source-listed':
        startSource(informers, null, milestone.source, at);
        for (const informer of openInformers(informers, milestone.source)) {
          Object.assign(informer, {
            state: 'listed',
            listedAt: informer.listedAt ?? at,
            error: null,
            failure: null,
          });
        }
        break;
      case 'source-failing':
        if (openInformers(informers, milestone.source).length === 0)
          informers.push(newInformer(null, milestone.source, at, true));
        for (const informer of openInformers(informers, milestone.source)) {
          informer.failingSince ??= at;
          Object.assign(informer, { state: 'failing', error: milestone.error, failure: line });
        }
        break;
      case 'sync-finished':
      case 'workers-started':
        if (milestone.kind === 'sync-finished' && milestone.loop === null && helpers.waiting > 0) {
          helpers.waiting--;
          helpers.starting--;
          break;
        }
        finishLoop(informers, milestone.loop, milestone.kind === 'workers-started', at);
        if (milestone.loop) working.add(milestone.loop);
        break;
    }
  }
  return informers;
}
