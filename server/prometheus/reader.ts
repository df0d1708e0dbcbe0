import { readSamples } from '../../lib/frameworks/read/metrics';
import type { Scrape } from '../../lib/parse/prometheus-query';
import type { Release } from '../collect/initial-list';
import type { Context } from '../collect/context';
import { PROMETHEUS, TICK_MS } from '../collect/limits';
import { queueGaugesOf, type WatchedRun } from '../examine/run';
import { every, pause } from '../system/deadline';
import { reasonOf } from '../system/errors';
import type { PrometheusApi } from './api';
import { findPrometheus } from './find';
import { namedPrometheus, type NamedPrometheus } from './named';
import { depthsIn, queryScrapes } from './queries';
import type { RunRef } from '../../lib/observations/facts';
import type { Loss } from '../examine/probes/outcome';

const SPOT = 'prometheus@*';

function about({ controller, ref }: WatchedRun): { controller: string; run: RunRef } {
  return { controller: controller.key, run: ref };
}

interface Unscraped {
  loss: Loss;
  dueAt: number;
  /** Of the latest reading from either side. */
  scrapedAt: number;
  isCovered: boolean;
  /** Rounds in a row in which Prometheus had nothing of it. */
  misses: number;
}

/** Gives the metrics that whyz cannot scrape, and those from before it looked. Nothing waits for it. */
export class PrometheusReader {
  private readonly unscraped = new Map<WatchedRun, Unscraped>();
  private readonly scrapedByWhyzAt = new WeakMap<WatchedRun, number>();
  /** With the tries that are left. */
  private readonly withoutPast = new Map<WatchedRun, number>();
  private readonly waiting: Release[] = [];
  private api: PrometheusApi | null;
  private restsUntil = 0;
  private searchRestMs = PROMETHEUS.searchAgainMs;
  private isBusy = false;
  private problem: string | null = null;

  constructor(
    private readonly context: Context,
    private readonly choice: NamedPrometheus | 'find',
    private readonly signal: AbortSignal,
  ) {
    this.api = choice === 'find' ? null : namedPrometheus(choice);
    every(TICK_MS, signal, () => void this.tick());
  }

  fetchPast(run: WatchedRun): void {
    const isOld = Date.now() - (run.state.startedAt ?? Infinity) > PROMETHEUS.youngMs;
    if (isOld && this.context.snapshotLeftMs() === 0 && (this.api || Date.now() >= this.restsUntil))
      this.withoutPast.set(run, 2);
  }

  /** Told after each scrape why it failed, or null. True while Prometheus has a current reading in its place. */
  standIn(run: WatchedRun, loss: Loss | null): boolean {
    const known = this.unscraped.get(run);
    if (!loss) {
      this.unscraped.delete(run);
      this.scrapedByWhyzAt.set(run, Date.now());
      return false;
    }
    const scrapedAt = this.scrapedByWhyzAt.get(run) ?? 0;
    this.unscraped.set(
      run,
      Object.assign(known ?? { dueAt: 0, scrapedAt, isCovered: false, misses: 0 }, { loss }),
    );
    if (!known && this.context.snapshotLeftMs() > 0) this.waitBriefly();
    return known?.isCovered ?? false;
  }

  /** A one-off command would otherwise end before any answer. */
  private waitBriefly(): void {
    const release = this.context.initialList.expect('look', this.signal);
    this.waiting.push(release);
    void pause(PROMETHEUS.patienceMs, this.signal).then(release);
    void this.tick();
  }

  private async tick(): Promise<void> {
    const now = Date.now();
    this.expire(now);
    if (this.isBusy) return;
    const waiting = this.waiting.splice(0);
    const due = [...this.unscraped].filter(([, { dueAt }]) => now >= dueAt);
    if (now >= this.restsUntil && (due.length + this.withoutPast.size > 0 || this.problem !== null)) {
      this.isBusy = true;
      await this.read(new Map(due)).catch((error: unknown) => this.failed(error));
      this.isBusy = false;
    }
    for (const release of waiting) release();
    if (this.waiting.length > 0) void this.tick();
  }

  private expire(now: number): void {
    for (const [run, state] of this.unscraped) {
      if (run.podSignal.aborted || run.paused || run.state.kind !== 'running') this.unscraped.delete(run);
      else if (state.isCovered && now - state.scrapedAt > PROMETHEUS.staleMs) {
        state.isCovered = false;
        const { why, remedy } = state.loss;
        this.context.report({ type: 'signal-lost', signal: 'metrics', why, remedy, ...about(run) });
      }
    }
  }

  private async read(due: Map<WatchedRun, Unscraped>): Promise<void> {
    const api = (this.api ??= await findPrometheus(this.context, this.signal));
    if (!api) {
      this.restsUntil = Date.now() + this.searchRestMs;
      this.searchRestMs = Math.min(2 * this.searchRestMs, PROMETHEUS.searchAgainMs);
      return this.withoutPast.clear();
    }
    // One that was there may only be restarting.
    this.searchRestMs = PROMETHEUS.retryMs;
    // Apart, so that a pod which it does not scrape does not widen the query for the others.
    for (const group of [true, false].map((wanted) =>
      [...due].filter(([, state]) => state.isCovered === wanted),
    ))
      await this.readLatest(api, new Map(group));
    // Nothing else would show that it is back.
    if (this.problem !== null) await api.query({ query: 'vector(1)' }, this.signal);
    await this.readPast(api);
    if (this.problem !== null) this.context.report({ type: 'blind-spot-cleared', id: SPOT });
    this.problem = null;
  }

  private async readLatest(api: PrometheusApi, due: Map<WatchedRun, Unscraped>): Promise<void> {
    const now = Date.now();
    const since = Math.min(...[...due.values()].map(({ scrapedAt }) => scrapedAt));
    const rangeMs = Math.min(now - since + 5000, PROMETHEUS.staleMs);
    for await (const [run, scrapes] of queryScrapes(api, [...due.keys()], 'all', rangeMs, this.signal)) {
      const state = this.unscraped.get(run);
      if (!state) continue;
      // Between two rounds there may have been many.
      for (const scrape of scrapes
        .filter(({ at }) => at > state.scrapedAt)
        .slice(state.isCovered ? -5 : -1)) {
        this.report(api, run, scrape);
        Object.assign(state, { scrapedAt: scrape.at, isCovered: true });
      }
      state.misses = state.isCovered ? 0 : state.misses + 1;
      const restMs = PROMETHEUS.intervalMs[run.attention] * Math.max(1, state.misses);
      state.dueAt = now + Math.min(restMs, PROMETHEUS.staleMs);
    }
  }

  /** One query in a round, so that the present is not kept waiting. */
  private async readPast(api: PrometheusApi): Promise<void> {
    const batch = [...this.withoutPast].slice(0, PROMETHEUS.podsPerQuery);
    for (const [run, tries] of batch) {
      this.withoutPast.delete(run);
      if (tries > 1) this.withoutPast.set(run, tries - 1);
    }
    const runs = batch.map(([run]) => run);
    for await (const [run, scrapes] of queryScrapes(api, runs, 'depths', PROMETHEUS.pastMs, this.signal)) {
      this.withoutPast.delete(run);
      const last = scrapes.at(-1);
      if (!last) continue;
      if (run.state.kind === 'terminated') this.report(api, run, last);
      this.context.report({
        type: 'queue-history',
        ...about(run),
        source: api.name,
        queues: depthsIn(scrapes, run),
      });
    }
  }

  private report({ name }: PrometheusApi, run: WatchedRun, { at, samples }: Scrape): void {
    const reading = readSamples(samples, queueGaugesOf(run));
    this.context.report({
      type: 'metrics',
      ...about(run),
      reading,
      route: 'prometheus',
      via: { source: name, at },
    });
  }

  private failed(error: unknown): void {
    const problem = `whyz cannot read ${this.api?.name}: ${reasonOf(error)}`;
    this.restsUntil = Date.now() + PROMETHEUS.retryMs;
    // Its Service may be another's by now.
    if (this.choice === 'find') this.api = null;
    else if (problem !== this.problem) {
      this.problem = problem;
      const hides = 'Queues that whyz cannot scrape itself are not shown, nor their past.';
      const spot = { id: SPOT, resource: 'prometheus', namespace: null, problem, hides, remedy: null };
      this.context.report({ type: 'blind-spot', spot });
    }
  }
}
