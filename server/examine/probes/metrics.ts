import { isPrimary, metricsCandidates, type Candidate } from '../../../lib/kube/endpoints';
import type { Settings } from '../../../lib/observations/facts';
import type { MetricsReading } from '../../../lib/observations/readings';
import { parseMetrics } from '../../../lib/frameworks/read/metrics';
import { redact } from '../../../lib/parse/redact';
import { ApiError } from '../../cluster/errors';
import { PodUnreachable } from '../../reach/errors';
import type { Context } from '../../collect/context';
import { reasonOf } from '../../system/errors';
import { PROBES } from '../../collect/limits';
import type { WatchedRun } from '../run';
import { Caller, describeEndpoint, endpointSearch, type ProbeResponse } from './caller';
import { subjectOf } from './metrics-token';
import { lastingLoss, passingLoss, type Loss, type Outcome, type Probe } from './poller';
import { annotateRemedy, noTokenRemedy, refusedTokenRemedy, reviewerRemedy } from './remedies';
import { ScrapePace } from './scrape-pace';

const NOT_FOUND = 'No flag, port, annotation or log line leads to a metrics endpoint.';

interface Target {
  candidate: Candidate | 'off' | undefined;
  gauges: Settings['queueGauges'];
}

/** Scrapes a run's metrics. The token goes only to an HTTPS endpoint that has asked for one. */
export class MetricsProbe implements Probe {
  readonly signal = 'metrics';
  private readonly caller: Caller;
  private securedEndpoint: string | null = null;
  private paced = { target: '', pace: new ScrapePace() };

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    signal: AbortSignal,
  ) {
    this.caller = new Caller(context, run, PROBES.metrics, signal);
  }

  isResting(podChanged: boolean): boolean {
    return this.paced.pace.isResting(podChanged) && this.paceOf(this.target()).isResting(podChanged);
  }

  async read(): Promise<Outcome | null> {
    const target = this.target();
    const { candidate, gauges } = target;
    if (candidate === 'off') {
      const text = 'Give its metrics flag an address in place of 0, such as :8080.';
      return lastingLoss('Its flags turn metrics off.', { text });
    }
    const remedy = annotateRemedy(this.context, this.run, 'metrics');
    if (!candidate) return isPrimary(endpointSearch(this.run)) ? lastingLoss(NOT_FOUND, remedy) : null;

    const pace = this.paceOf(target);
    const answer = await this.scrape(candidate).catch((error: unknown) => {
      const kind = error instanceof PodUnreachable ? error.kind : null;
      const { tookMs } = this.caller;
      if (kind === 'too-large') pace.note({ bytes: PROBES.metrics.maxBytes, tookMs }, false);
      // The pod goes on with an answer that whyz has stopped waiting for.
      if (kind === 'timeout' && this.context.apiHealth.isUp) pace.note({ bytes: 0, tookMs }, true);
      throw error;
    });
    if ('why' in answer) return answer;
    const reading = answer.status === 200 ? parseMetrics(answer.body, gauges) : null;
    const useful = reading !== null && isOfUse(reading);
    pace.note({ bytes: answer.body.length, tookMs: this.caller.tookMs }, useful || answer.status >= 500);
    if (useful) return { type: 'metrics', reading: redacted(reading), route: answer.route };

    const where = describeEndpoint(candidate.endpoint);
    if (reading !== null)
      return { ...passingLoss(`${where} shows no queue, reconcile, leader or process metrics.`), remedy };
    if (answer.status >= 500) return passingLoss(`${where} answered HTTP ${answer.status}.`);
    if (candidate.guessed) return lastingLoss(NOT_FOUND, remedy);
    if (answer.status !== 200) return lastingLoss(`${where} answered HTTP ${answer.status}.`, remedy);
    return { ...passingLoss(`${where} answered with something other than Prometheus metrics.`), remedy };
  }

  private target(): Target {
    const search = endpointSearch(this.run);
    const candidates = metricsCandidates(search);
    return {
      candidate: candidates === 'off' ? candidates : candidates[0],
      gauges: search.pod.fact.settings.queueGauges ?? search.workloadSettings.queueGauges,
    };
  }

  /** Another endpoint, or other gauges to look for, start afresh. */
  private paceOf(sought: Target): ScrapePace {
    const target = JSON.stringify(sought);
    if (target !== this.paced.target) this.paced = { target, pace: new ScrapePace() };
    return this.paced.pace;
  }

  private async scrape(candidate: Candidate): Promise<ProbeResponse | Loss> {
    const { context, run } = this;
    const where = describeEndpoint(candidate.endpoint);
    if (this.securedEndpoint !== where) {
      const answer = await this.caller.get(candidate);
      if (!isRefusal(answer)) return answer;
      if (answer.scheme !== 'https') {
        return lastingLoss(`${where} asks for a token, and whyz sends none over plain HTTP.`, null);
      }
      this.securedEndpoint = where;
    }

    const { metricsToken } = context;
    if (metricsToken === null)
      return lastingLoss(
        `${where} needs a token, and whyz was given none for metrics.`,
        noTokenRemedy(context),
      );
    let token: string | null;
    try {
      token = await metricsToken.for(run.pod);
    } catch (error) {
      const why = `${where} needs a token, and whyz has none to send: ${reasonOf(error)}`;
      const mayPass = error instanceof ApiError && ['network', 'timeout'].includes(error.kind);
      return mayPass ? passingLoss(why) : lastingLoss(why, null);
    }
    if (token === null) {
      const why = `${where} asks for a token, and gets none, because ${subjectOf(run.pod).user} may not create the TokenReview that would check it.`;
      return lastingLoss(why, reviewerRemedy(run));
    }
    const answer = await this.caller.getWithToken(candidate, token);
    if (!isRefusal(answer)) return answer;
    const remedy = refusedTokenRemedy(context, metricsToken.source);
    return lastingLoss(`${where} refused the metrics token (HTTP ${answer.status}).`, remedy);
  }
}

function isOfUse({ queues, loops, leader, residentBytes }: MetricsReading): boolean {
  return queues.length > 0 || loops.length > 0 || leader !== null || residentBytes !== null;
}

function isRefusal({ status }: ProbeResponse): boolean {
  return status === 401 || status === 403;
}

function redacted(reading: MetricsReading): MetricsReading {
  return {
    ...reading,
    queues: reading.queues.map((queue) => ({
      ...queue,
      name: redact(queue.name),
      loop: queue.loop && redact(queue.loop),
    })),
    loops: reading.loops.map((loop) => ({ ...loop, name: redact(loop.name) })),
  };
}
