import { isPrimary, metricsCandidates } from '../../../lib/kube/endpoints';
import type { Endpoint } from '../../../lib/observations/facts';
import type { Context } from '../../collect/context';
import { MAX_ENDPOINT_SEARCH_REST_MS, PROBES, TICK_MS } from '../../collect/limits';
import { queueGaugesOf, type WatchedRun } from '../run';
import { Caller, endpointSearch } from './caller';
import { MetricsEndpoint, NOT_FOUND } from './metrics-endpoint';
import { lastingLoss, lossFrom, type Probe } from './poller';
import type { Outcome } from './outcome';
import { annotateRemedy } from './remedies';

const SHOWS_WORK = 3;

/** Queues and loops are best, then any metrics, then a reason that someone can act on. */
function worthOf(outcome: Outcome): number {
  if (outcome.type !== 'metrics') return outcome.type === 'signal-lost' && outcome.why === NOT_FOUND ? 0 : 1;
  return outcome.reading.queues.length + outcome.reading.loops.length > 0 ? SHOWS_WORK : 2;
}

/** Scrapes a run's metrics, from the endpoint that shows the most. Where that fails, Prometheus may stand in. */
export class MetricsProbe implements Probe {
  readonly signal = 'metrics';
  private readonly caller: Caller;
  private monitored: Endpoint[] = [];
  /** Best first. */
  private endpoints: MetricsEndpoint[] | 'off' = [];
  /** What the candidates were last worked out from. */
  private clues: unknown[] = [];
  private sought = '';
  private search = { dueAt: 0, restMs: TICK_MS };

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    signal: AbortSignal,
  ) {
    this.caller = new Caller(context, run, PROBES.metrics, signal);
  }

  isResting(podChanged: boolean): boolean {
    const due = this.due();
    return due !== 'off' && due.length > 0 && due.every(({ pace }) => pace.isResting(podChanged));
  }

  async read(): Promise<Outcome | null> {
    let outcome = await this.readBest();
    if (!isPrimary(endpointSearch(this.run))) return outcome;
    if (
      this.endpoints !== 'off' &&
      (outcome === null || worthOf(outcome) < SHOWS_WORK) &&
      (await this.findMonitored())
    )
      outcome = await this.readBest();
    outcome ??= lastingLoss(NOT_FOUND, annotateRemedy(this.context, this.run, 'metrics'));
    const isCovered =
      this.context.prometheus?.standIn(this.run, outcome.type === 'signal-lost' ? outcome : null) ?? false;
    return outcome.type === 'signal-lost' ? { ...outcome, isCovered } : outcome;
  }

  /** True when monitors lead to a new endpoint. */
  private async findMonitored(): Promise<boolean> {
    const { sought } = this;
    this.monitored = await this.context.monitors.endpointsOf(this.run.pod);
    this.seek();
    return sought !== this.sought;
  }

  private async readBest(): Promise<Outcome | null> {
    const due = this.due();
    if (due === 'off')
      return lastingLoss('Its flags turn metrics off.', {
        text: 'Give its metrics flag an address in place of 0, such as :8080.',
      });
    let best: { endpoint: MetricsEndpoint; outcome: Outcome } | null = null;
    for (const endpoint of due.filter(({ pace }, index) => index === 0 || !pace.isResting(false))) {
      // One that rests must not be asked just because another is due.
      const outcome =
        endpoint.pace.isResting(true) && endpoint.last
          ? endpoint.last
          : await endpoint.read().catch(lossFrom);
      endpoint.last = outcome.type === 'signal-lost' ? outcome : null;
      if (!best || worthOf(outcome) > worthOf(best.outcome)) best = { endpoint, outcome };
      if (worthOf(outcome) === SHOWS_WORK) break;
    }
    if (!best) return null;
    this.choose(best.endpoint, best.outcome, due.length > 1);
    return best.outcome;
  }

  private choose(endpoint: MetricsEndpoint, outcome: Outcome, hasSearched: boolean): void {
    if (this.endpoints !== 'off') this.endpoints = [...new Set([endpoint, ...this.endpoints])];
    const { restMs } = this.search;
    if (worthOf(outcome) === SHOWS_WORK)
      this.search = { dueAt: Date.now() + 2 * MAX_ENDPOINT_SEARCH_REST_MS, restMs };
    else if (hasSearched)
      this.search = { dueAt: Date.now() + restMs, restMs: Math.min(2 * restMs, MAX_ENDPOINT_SEARCH_REST_MS) };
  }

  /** The best so far, or all of them when a search is due. */
  private due(): MetricsEndpoint[] | 'off' {
    this.seek();
    return this.endpoints === 'off' || Date.now() >= this.search.dueAt
      ? this.endpoints
      : this.endpoints.slice(0, 1);
  }

  /** Other endpoints or gauges start afresh. */
  private seek(): void {
    const { context, run, caller, monitored } = this;
    const search = { monitored, ...endpointSearch(run) };
    const clues = Object.values(search);
    if (clues.every((clue, index) => clue === this.clues[index])) return;
    this.clues = clues;
    const candidates = metricsCandidates(search);
    const sought = JSON.stringify([candidates, queueGaugesOf(run)]);
    if (sought === this.sought) return;
    this.sought = sought;
    this.endpoints =
      candidates === 'off'
        ? candidates
        : candidates.map((each) => new MetricsEndpoint(context, run, caller, each));
    this.search = { dueAt: 0, restMs: TICK_MS };
  }
}
