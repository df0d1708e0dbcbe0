import { killingProbe } from '../../attempt/probe-kill';
import type { ContainerFact, PodFact } from '../../observations/facts';
import { endedRun, type EventDraft } from './reading';

/** The kubelet reports a lasting failure again at least this often. */
const repeatMs = 360_000;

function timeOf(event: EventDraft | undefined): number {
  return event?.lastAt ?? -Infinity;
}

/** What the events, oldest first, say of one container's runs. */
function fakeOf(
  events: EventDraft[],
): Record<
  'started' | 'killed' | 'backOff' | 'failed' | 'dead' | 'unready' | 'stopped',
  EventDraft | undefined
> {
  const last = (reason: string, pattern: RegExp = /^/): EventDraft | undefined =>
    events.findLast((event) => event.reason === reason && pattern.test(event.message));
  return {
    started: last('Started'),
    killed: events.findLast((event) => killingProbe(event) !== null),
    backOff: last('BackOff', /restarting/),
    failed: last('Failed'),
    dead: last('Unhealthy', /^Liveness/),
    unready: last('Unhealthy'),
    stopped: last('Killing', /^Stopping/),
  };
}

function inferFromEvents(container: ContainerFact, events: EventDraft[], now: number): void {
  const { started, killed, backOff, failed, dead, unready, stopped } = fakeOf(events);
  if (timeOf(failed) > Math.max(timeOf(started), timeOf(killed))) return;
  // Three failures in a row are a kill by default, though the row that says so may be missing.
  const probablyKilled =
    dead && !stopped && (started ? started.count > 1 : dead.count >= 3) ? dead : undefined;
  const end =
    [killed, backOff].filter((event) => event !== undefined).sort((a, b) => timeOf(b) - timeOf(a))[0] ??
    probablyKilled;
  const restarted = end !== undefined && timeOf(started) > timeOf(end);
  if (end) {
    container.lastState ??= endedRun({
      finishedAt: (timeOf(killed) > timeOf(started) ? killed : end)?.lastAt ?? null,
    });
    container.restartCount ||= Math.max((started?.count ?? 1) - 1, restarted ? 1 : 0);
  }
  if (end ? !restarted : !started && !unready && !stopped) return;
  container.state = { kind: 'running', runId: '', startedAt: started?.lastAt ?? unready?.firstAt ?? null };
  const stillFails =
    unready && timeOf(unready) > timeOf(started) && now - timeOf(unready) < repeatMs && unready.count >= 10;
  container.ready = stopped !== undefined || (!end && !stillFails);
}

/** An age can be a minute or more off, which would put a kill outside the run that it ended. */
function alignWithRun({ state, lastState }: ContainerFact, events: EventDraft[]): void {
  const run = state.kind === 'terminated' ? state : lastState;
  if (!run?.startedAt || !run.finishedAt) return;
  for (const event of events) {
    if (!event.ages || event.lastAt === null || !/^(?:Killing|Unhealthy)$/.test(event.reason)) continue;
    const within = Math.min(Math.max(event.lastAt, run.startedAt + 1), run.finishedAt);
    if (Math.abs(within - event.lastAt) > Math.max(2000, event.ages.last / 8)) continue;
    event.lastAt = within;
    event.firstAt = Math.min(event.firstAt ?? within, within);
  }
}

function inferContainer(container: ContainerFact, events: EventDraft[], now: number): void {
  const { state } = container;
  const { killed, dead } = fakeOf(events);
  if (state.kind === 'waiting' && state.reason === null) {
    if (container.ready) container.state = { kind: 'running', runId: '', startedAt: null };
    else if (!container.lastState) inferFromEvents(container, events, now);
  } else if (state.kind === 'waiting') {
    if (state.reason === 'CrashLoopBackOff') container.lastState ??= endedRun();
  } else if (state.kind === 'running' && !container.lastState) {
    // A status lags behind the event that announces a kill.
    if (killed && state.startedAt !== null && timeOf(killed) > state.startedAt) {
      container.state = endedRun({
        runId: state.runId,
        startedAt: state.startedAt,
        finishedAt: killed.lastAt,
      });
      container.ready = false;
    } else if (killed || (dead && container.restartCount > 0)) {
      container.lastState = endedRun({ finishedAt: (killed ?? dead)?.lastAt ?? null });
      container.restartCount ||= 1;
    }
  }
  alignWithRun(container, events);
}

/** Completes a pod's status from its events, and gives each run an id. */
export function inferStates(pod: PodFact, events: EventDraft[], now: number): void {
  const ordered = events.toSorted((a, b) => timeOf(a) - timeOf(b));
  pod.node ??=
    ordered
      .map(({ message }) => /^Successfully assigned \S{1,320} to (\S{1,253})/.exec(message)?.[1])
      .findLast(Boolean) ?? null;
  // A live model leaves out a pod that has failed for good, but someone who saved it asks about it.
  if (pod.phase === 'Failed') pod.phase = 'Unknown';
  for (const [index, container] of pod.containers.entries()) {
    inferContainer(
      container,
      ordered.filter(({ about }) => about.container === container.name),
      now,
    );
    const { state, lastState } = container;
    const prefix = `${pod.uid}/${container.name || index}`;
    if (state.kind !== 'waiting') state.runId ||= `${prefix}#current`;
    if (!lastState) continue;
    if (!lastState.runId || (state.kind === 'running' && state.runId === lastState.runId))
      lastState.runId = `${prefix}#last`;
    if (state.kind === 'running') container.restartCount ||= 1;
  }
}
