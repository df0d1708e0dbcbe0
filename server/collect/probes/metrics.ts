import { readFile } from 'node:fs/promises';
import { isPrimary, metricsCandidates, type Candidate } from '../../../lib/kube/endpoints';
import type { MetricsReading } from '../../../lib/observations/readings';
import { parseMetrics } from '../../../lib/frameworks/read/metrics';
import { redact } from '../../../lib/parse/redact';
import type { Context } from '../context';
import { reasonOf } from '../failure';
import { PROBES } from '../limits';
import type { Run } from '../run';
import { Caller, describeEndpoint, endpointSearch, type Answer } from './caller';
import { lastingLoss, passingLoss, type Loss, type Outcome, type Probe } from './poller';
import { annotateRemedy, tokenRemedy } from './remedies';

const NOT_FOUND = 'No flag, port, annotation or log line leads to a metrics endpoint.';

/** Scrapes a run's metrics. The token goes only to an HTTPS endpoint that has asked for one. */
export class MetricsProbe implements Probe {
  readonly signal = 'metrics';
  private readonly caller: Caller;
  private securedEndpoint: string | null = null;

  constructor(
    private readonly context: Context,
    private readonly run: Run,
    signal: AbortSignal,
  ) {
    this.caller = new Caller(context, run, PROBES.metrics, signal);
  }

  async read(): Promise<Outcome | null> {
    const search = endpointSearch(this.run);
    const candidates = metricsCandidates(search);
    if (candidates === 'off') {
      const text = 'Give its metrics flag an address in place of 0, such as :8080.';
      return lastingLoss('Its flags turn metrics off.', { text });
    }
    const [candidate] = candidates;
    const remedy = annotateRemedy(this.run, 'metrics');
    if (!candidate) return isPrimary(search) ? lastingLoss(NOT_FOUND, remedy) : null;

    const answer = await this.scrape(candidate);
    if ('why' in answer) return answer;
    const gauges = search.pod.fact.settings.queueGauges ?? search.workloadSettings.queueGauges;
    const reading = answer.status === 200 ? parseMetrics(answer.body, gauges) : null;
    if (reading !== null) return { type: 'metrics', reading: redacted(reading), route: answer.route };

    const where = describeEndpoint(candidate.endpoint);
    if (answer.status >= 500) return passingLoss(`${where} answered HTTP ${answer.status}.`);
    if (candidate.guessed) return lastingLoss(NOT_FOUND, remedy);
    if (answer.status !== 200) return lastingLoss(`${where} answered HTTP ${answer.status}.`, remedy);
    return { ...passingLoss(`${where} answered with something other than Prometheus metrics.`), remedy };
  }

  private async scrape(candidate: Candidate): Promise<Answer | Loss> {
    const where = describeEndpoint(candidate.endpoint);
    if (this.securedEndpoint !== where) {
      const answer = await this.caller.get(candidate);
      if (!isRefusal(answer)) return answer;
      if (answer.scheme !== 'https') {
        return lastingLoss(`${where} asks for a token, and whyz sends none over plain HTTP.`, null);
      }
      this.securedEndpoint = where;
    }

    const remedy = tokenRemedy(this.run);
    const file = this.context.metricsTokenFile;
    if (file === null)
      return lastingLoss(`${where} needs a token, and whyz was given none for metrics.`, remedy);
    let token: string;
    try {
      // Read each time, since tokens are rotated in place.
      token = (await readFile(file, 'utf8')).trim();
    } catch (error) {
      return lastingLoss(`The metrics token file cannot be read: ${reasonOf(error)}`, remedy);
    }
    if (!/^[!-~]+$/.test(token)) return lastingLoss('The metrics token file does not hold a token.', remedy);
    const answer = await this.caller.getWithToken(candidate, token);
    return isRefusal(answer)
      ? lastingLoss(`${where} refused the metrics token (HTTP ${answer.status}).`, remedy)
      : answer;
  }
}

function isRefusal({ status }: Answer): boolean {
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
