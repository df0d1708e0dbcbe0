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

const SPOT = 'prometheus@*';

/** Gives the metrics that whyz cannot scrape, and those from before it looked. Nothing waits for it. */
export class PrometheusReader {
  private readonly unscraped = new Map<WatchedRun, { askedAt: number; scrapedAt: number }>();
  private readonly withoutPast = new Set<WatchedRun>();
  private readonly waiting: Release[] = [];
  private api: PrometheusApi | null;
  private restsUntil = 0;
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
      this.withoutPast.add(run);
  }

  /** Told after each scrape whether that failed. True while Prometheus has a current reading in its place. */
  standIn(run: WatchedRun, isNeeded: boolean): boolean {
    if (!isNeeded) this.unscraped.delete(run);
    else if (!this.unscraped.has(run)) {
      this.unscraped.set(run, { askedAt: 0, scrapedAt: 0 });
      if (this.context.snapshotLeftMs() > 0) this.waitBriefly();
    }
    return Date.now() - (this.unscraped.get(run)?.scrapedAt ?? 0) < PROMETHEUS.staleMs;
  }

  /** A one-off command would otherwise end before any answer. */
  private waitBriefly(): void {
    const release = this.context.initialList.expect('look', this.signal);
    this.waiting.push(release);
    void pause(PROMETHEUS.patienceMs, this.signal).then(release);
    void this.tick();
  }

  private async tick(): Promise<void> {
    if (this.isBusy) return;
    const now = Date.now();
    const waiting = this.waiting.splice(0);
    for (const run of this.unscraped.keys())
      if (run.podSignal.aborted || run.paused || run.state.kind !== 'running') this.unscraped.delete(run);
    const due = [...this.unscraped].filter(
      ([run, { askedAt }]) => now - askedAt >= PROMETHEUS.intervalMs[run.attention],
    );
    if (now >= this.restsUntil && due.length + this.withoutPast.size > 0) {
      this.isBusy = true;
      for (const [, state] of due) state.askedAt = now;
      await this.read(due.map(([run]) => run)).catch((error: unknown) => this.failed(error));
      this.isBusy = false;
    }
    for (const release of waiting) release();
    if (this.waiting.length > 0) void this.tick();
  }

  private async read(due: WatchedRun[]): Promise<void> {
    const { context, signal } = this;
    const api = (this.api ??= await findPrometheus(context, signal));
    const past = [...this.withoutPast];
    if (!api) {
      this.restsUntil = Date.now() + PROMETHEUS.searchAgainMs;
      return this.withoutPast.clear();
    }
    const since = Math.min(...due.map((run) => this.unscraped.get(run)?.scrapedAt ?? 0));
    const rangeMs = Math.min(Date.now() - since + 5000, PROMETHEUS.staleMs);
    for await (const [run, scrapes] of queryScrapes(api, due, 'all', rangeMs, signal)) {
      const [state, latest] = [this.unscraped.get(run), scrapes.at(-1)];
      if (!state || !latest || latest.at <= state.scrapedAt) continue;
      // Between two rounds, or before the first, there may have been many.
      for (const scrape of state.scrapedAt === 0
        ? [latest]
        : scrapes.filter(({ at }) => at > state.scrapedAt).slice(-5))
        this.report(api, run, scrape);
      state.scrapedAt = latest.at;
    }
    for await (const [run, scrapes] of queryScrapes(api, past, 'depths', PROMETHEUS.pastMs, signal)) {
      this.withoutPast.delete(run);
      const last = scrapes.at(-1);
      if (!last) continue;
      if (run.state.kind === 'terminated') this.report(api, run, last);
      context.report({
        type: 'queue-history',
        controller: run.controller.key,
        run: run.ref,
        source: api.name,
        queues: depthsIn(scrapes, run),
      });
    }
    if (this.problem !== null) context.report({ type: 'blind-spot-cleared', id: SPOT });
    this.problem = null;
  }

  private report({ name }: PrometheusApi, run: WatchedRun, { at, samples }: Scrape): void {
    const reading = readSamples(samples, queueGaugesOf(run));
    const about = { controller: run.controller.key, run: run.ref };
    this.context.report({
      type: 'metrics',
      ...about,
      reading,
      route: 'prometheus',
      via: { source: name, at },
    });
  }

  private failed(error: unknown): void {
    const problem = `whyz cannot read ${this.api?.name}: ${reasonOf(error)}`;
    this.restsUntil = Date.now() + PROMETHEUS.retryMs;
    for (const run of this.withoutPast) if (run.podSignal.aborted) this.withoutPast.delete(run);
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
