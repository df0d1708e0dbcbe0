import { parseMetrics } from '../../../lib/frameworks/read/metrics';
import type { Candidate } from '../../../lib/kube/endpoints';
import type { MetricsReading } from '../../../lib/observations/readings';
import { ApiError } from '../../cluster/errors';
import type { Context } from '../../collect/context';
import { PROBES } from '../../collect/limits';
import { PodUnreachable } from '../../reach/errors';
import { reasonOf } from '../../system/errors';
import { queueGaugesOf, type WatchedRun } from '../run';
import { describeEndpoint, type Caller, type ProbeResponse } from './caller';
import { NoAccount, subjectOf } from './metrics-token';
import { lastingLoss, passingLoss } from './poller';
import type { Loss, Outcome } from './outcome';
import { annotateRemedy, noTokenRemedy, refusedTokenRemedy, reviewerRemedy } from './remedies';
import { ScrapePace } from './scrape-pace';

export const NOT_FOUND = 'No flag, port, annotation or log line leads to a metrics endpoint.';

/** One place where a run may serve metrics. The token goes only to an HTTPS endpoint that has asked for one. */
export class MetricsEndpoint {
  readonly pace = new ScrapePace();
  /** Its latest answer, if that was of no use. */
  last: Loss | null = null;
  private isSecured = false;

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    private readonly caller: Caller,
    private readonly candidate: Candidate,
  ) {}

  async read(): Promise<Outcome> {
    const { candidate } = this;
    const answer = await this.scrape(candidate).catch((error: unknown) => {
      const kind = error instanceof PodUnreachable ? error.kind : null;
      const { tookMs } = this.caller;
      if (kind === 'too-large') this.pace.note({ bytes: PROBES.metrics.maxBytes, tookMs }, false);
      // The pod goes on with an answer that whyz has stopped waiting for.
      if (kind === 'timeout' && this.context.apiHealth.isUp) this.pace.note({ bytes: 0, tookMs }, true);
      throw error;
    });
    if ('why' in answer) return answer;
    const reading = answer.status === 200 ? parseMetrics(answer.body, queueGaugesOf(this.run)) : null;
    const useful = reading !== null && isOfUse(reading);
    this.pace.note({ bytes: answer.body.length, tookMs: this.caller.tookMs }, useful || answer.status >= 500);
    if (useful) return { type: 'metrics', reading: reading, route: answer.route };

    const remedy = annotateRemedy(this.context, this.run, 'metrics');
    const where = describeEndpoint(candidate.endpoint);
    if (reading !== null)
      return { ...passingLoss(`${where} shows no queue, reconcile, leader or process metrics.`), remedy };
    if (answer.status >= 500) return passingLoss(`${where} answered HTTP ${answer.status}.`);
    if (candidate.guessed) return lastingLoss(NOT_FOUND, remedy);
    if (answer.status !== 200) return lastingLoss(`${where} answered HTTP ${answer.status}.`, remedy);
    return { ...passingLoss(`${where} answered with something other than Prometheus metrics.`), remedy };
  }

  private async scrape(candidate: Candidate): Promise<ProbeResponse | Loss> {
    const { context, run } = this;
    const where = describeEndpoint(candidate.endpoint);
    if (!this.isSecured) {
      const answer = await this.caller.get(candidate);
      if (!isRefusal(answer)) return answer;
      if (answer.scheme !== 'https') {
        return lastingLoss(`${where} asks for a token, and whyz sends none over plain HTTP.`, null);
      }
      this.isSecured = true;
    }

    const { metricsToken } = context;
    const noToken = lastingLoss(
      `${where} needs a token, and whyz was given none for metrics.`,
      noTokenRemedy(context),
    );
    if (metricsToken === null) return noToken;
    let token: string | null;
    try {
      token = await metricsToken.for(run.pod);
    } catch (error) {
      if (error instanceof NoAccount) return noToken;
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
