import type { Milestone } from '../../../lib/frameworks/read/framework';
import { pause } from '../../system/deadline';
import { ApiError } from '../../cluster/errors';
import type { Priority } from '../../collect/budget';
import type { Context } from '../../collect/context';
import { reasonOf } from '../../system/errors';
import { FRESHNESS, LOGS, TICK_MS } from '../../collect/limits';
import type { WatchedRun } from '../run';
import { childScope } from '../../collect/scope';
import type { Release } from '../../collect/initial-list';
import { slotOf } from './attribution';
import { LogReader, WrongRun } from './reader';
import { LogUnavailable } from './request';

/** Decides when one run's log is read: followed, caught up with now and then, and captured at its end. */
export class RunLog {
  /** Null once there is nothing more to read. */
  private reader: LogReader | null;
  private readonly examined: Release;
  private busy = false;
  private following: { scope: AbortController; since: number } | null = null;
  /** The stream ran to its end by itself, so nothing was written after the last line read. */
  private followedToEnd = false;
  private readAt = -Infinity;
  private retryAt = 0;
  private unfollowedUntil = 0;
  /** Streams in a row that ended soon after they were opened. */
  private shortStreams = 0;
  private failures = 0;
  private refusals = 0;
  private lostBecause: string | null = null;
  /** Connections were in doubt, and it has not been read since. */
  private behind = false;
  private quietMs = LOGS.firstQuietMs;
  private readonly reading: AbortController;

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    onClue: (milestone: Milestone | null) => void,
  ) {
    this.reader = new LogReader(context, run, onClue);
    this.examined = context.initialList.expect('look', run.podSignal, run.pod.fact.namespace);
    this.reading = childScope(run.podSignal);
    context.apiHealth.join(
      {
        reopen: () => this.reopen(),
        isOpen: () => this.following !== null,
        isCurrent: () => !this.behind || run.paused,
      },
      this.reading.signal,
    );
  }

  get finished(): boolean {
    return this.reader === null;
  }

  /** Called on each tick, and on each change of the pod. */
  advance(): void {
    const { reader, run, following } = this;
    if (reader === null || run.podSignal.aborted) return;
    const now = Date.now();
    const slot = slotOf(run.container, run.ref.id);
    if (following && (!this.deservesFollowing() || now - following.since > LOGS.followMs))
      following.scope.abort();
    if (following && this.mayPassForHang(now - Math.max(following.since, reader.heardAt))) {
      this.quietMs *= 2;
      following.scope.abort();
    }
    if (this.busy || run.paused) return;
    if (slot === null) return this.giveUp();
    if (now >= this.retryAt && now - this.readAt >= this.interval()) void this.read(reader);
  }

  private reopen(): void {
    if (!this.deservesFollowing() && this.run.state.kind === 'running' && this.failures === 0) return;
    this.behind = true;
    this.retryAt = 0;
    this.following?.scope.abort();
    this.advance();
  }

  private mayPassForHang(quietForMs: number): boolean {
    return this.run.attention === 'urgent' && quietForMs > this.quietMs;
  }

  private finish(): void {
    this.reader = null;
    this.reading.abort();
  }

  private deservesFollowing(): boolean {
    const { state, attention, container, ref, paused } = this.run;
    if (paused || state.kind !== 'running' || slotOf(container, ref.id) !== 'current') return false;
    return attention !== 'steady' || Date.now() - (state.startedAt ?? 0) < LOGS.youngMs;
  }

  private canFollow(): boolean {
    if (this.context.snapshotLeftMs() > 0) return false;
    return Date.now() >= this.unfollowedUntil && this.context.followed.size < LOGS.maxFollowed;
  }

  private interval(): number {
    if (this.run.state.kind === 'terminated' || this.failures > 0 || this.behind) return 0;
    if (!this.deservesFollowing()) return LOGS.catchUpMs;
    return this.canFollow() ? TICK_MS : LOGS.unfollowedMs;
  }

  private priority(): Priority {
    const { state, attention, container } = this.run;
    if (this.failures > 1) return 'slow';
    const crashed = state.kind === 'terminated' && (state.exitCode !== 0 || container.role !== 'init');
    if (crashed) return 'urgent';
    return attention === 'steady' ? 'steady' : 'active';
  }

  private async read(reader: LogReader): Promise<void> {
    const { context, run } = this;
    this.busy = true;
    try {
      await context.logBudget.run(this.priority(), run.podSignal, () => this.catchUp(reader));
      this.examined();
      if (this.deservesFollowing() && this.canFollow()) await this.follow(reader);
    } catch (error) {
      if (!run.podSignal.aborted) this.fail(error);
    }
    this.readAt = Date.now();
    this.busy = false;
    this.advance();
  }

  private async catchUp(reader: LogReader): Promise<void> {
    const { context, run } = this;
    // Looked up only now, because the container may have restarted during the wait for a turn.
    const slot = slotOf(run.container, run.ref.id);
    if (slot === null) return;
    const ended = run.state.kind === 'terminated';
    const { heardAt } = reader;
    const scope = childScope(run.podSignal);
    void pause(LOGS.readTimeoutMs, scope.signal).then(() => scope.abort());
    try {
      await reader.catchUp(slot, scope.signal);
    } catch (error) {
      throw scope.signal.aborted ? new Error('The log did not arrive in time.') : error;
    } finally {
      scope.abort();
    }
    context.blindSpots.clear({ resource: 'pods/log', namespace: run.pod.fact.namespace });
    if (reader.heardAt !== heardAt) this.followedToEnd = false;
    this.failures = 0;
    this.behind = false;
    this.lostBecause = null;
    if (ended) this.finish();
  }

  private async follow(reader: LogReader): Promise<void> {
    const scope = childScope(this.run.podSignal);
    const since = Date.now();
    this.following = { scope, since };
    this.context.followed.add(this);
    const outcome = await reader.follow(scope.signal).catch(() => 'broken' as const);
    if (scope.signal.aborted || Date.now() - since > LOGS.unfollowedMs) this.shortStreams = 0;
    if (outcome === 'flooding') this.unfollowedUntil = Date.now() + LOGS.flood.restMs;
    else if (!scope.signal.aborted) this.restFromFollowing(outcome);
    this.followedToEnd = outcome === 'ended' && !scope.signal.aborted;
    if (this.followedToEnd) void this.expectStatus();
    scope.abort();
    this.following = null;
    this.context.followed.delete(this);
  }

  /** Catching up works or says why not, so streams that do not last only need a rest. */
  private restFromFollowing(outcome: 'ended' | 'broken'): void {
    // One clean end is how a process ends, or how a proxy drops an idle stream.
    const doublings = this.shortStreams++ - (outcome === 'ended' ? 1 : 0);
    if (doublings < 0) return;
    this.unfollowedUntil = Date.now() + Math.min(LOGS.unfollowedMs * 2 ** doublings, LOGS.maxUnfollowedMs);
  }

  /** A log ends with its process, so the pod's watch now owes a status. */
  private async expectStatus(): Promise<void> {
    const { context, run, reading } = this;
    await pause(FRESHNESS.graceMs, reading.signal);
    const { namespace, name } = run.pod.fact;
    if (!reading.signal.aborted && run.state.kind === 'running')
      context.apiHealth.doubt({ resource: 'pods', namespace, name });
  }

  private fail(error: unknown): void {
    const { context, run } = this;
    const kind = error instanceof ApiError ? error.kind : null;
    const delayMs = kind === 'forbidden' ? LOGS.maxRetryMs : TICK_MS * 2 ** this.failures;
    const askedMs = error instanceof ApiError ? (error.retryAfterMs ?? 0) : 0;
    this.retryAt = Date.now() + Math.max(askedMs, Math.min(delayMs - TICK_MS / 2, LOGS.maxRetryMs));
    this.failures++;
    this.behind = false;
    // The status that explains a restart is on its way.
    if (error instanceof WrongRun && this.failures < LOGS.maxRefusals) return;

    if (kind === 'forbidden') {
      const { namespace } = run.pod.fact;
      context.blindSpots.forbidden({ resource: 'pods/log', namespace }, run.controller.signal);
      return this.lose(`whyz may not read pods/log in ${namespace}.`);
    }
    this.lose(reasonOf(error));
    const refused = error instanceof LogUnavailable || error instanceof WrongRun || kind === 'bad-request';
    if (refused && run.state.kind === 'terminated' && ++this.refusals >= LOGS.maxRefusals) this.finish();
  }

  private giveUp(): void {
    this.finish();
    if (!this.followedToEnd && this.lostBecause === null) {
      this.lose('The container restarted again before the end of this log could be read.');
    }
    this.examined();
  }

  private lose(why: string): void {
    const { controller, ref } = this.run;
    if (why !== this.lostBecause) {
      this.context.report({
        type: 'signal-lost',
        signal: 'log',
        controller: controller.key,
        run: ref,
        why,
        remedy: null,
      });
    }
    this.lostBecause = why;
    this.examined();
  }
}
