import { isPrimary, readyzCandidates, type Candidate } from '../../../lib/kube/endpoints';
import { textOf } from '../../../lib/kube/raw';
import type { ReadyzReading } from '../../../lib/observations/readings';
import { parseCheckReason, parseReadyz } from '../../../lib/parse/readyz';
import { redact } from '../../../lib/parse/redact';
import type { Context } from '../../collect/context';
import { PROBES } from '../../collect/limits';
import type { WatchedRun } from '../run';
import { Caller, describeEndpoint, endpointSearch } from './caller';
import { lastingLoss, type Probe } from './poller';
import type { Outcome } from './outcome';
import { annotateRemedy } from './remedies';

/** Asks for the list of checks, and then each failing check for the reason that the list withholds. */
export class ReadyzProbe implements Probe {
  readonly signal = 'readyz';
  private readonly caller: Caller;
  /** Guesses that turned out wrong. */
  private readonly absent = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    signal: AbortSignal,
  ) {
    this.caller = new Caller(context, run, PROBES.readyz, signal);
  }

  async read(): Promise<Outcome | null> {
    const search = endpointSearch(this.run);
    const remedy = annotateRemedy(this.context, this.run, 'readyz');
    for (const candidate of readyzCandidates(search)) {
      const { path } = candidate.endpoint;
      const where = describeEndpoint(candidate.endpoint);
      if (candidate.guessed && this.absent.has(where)) continue;
      const verbose = `${path}${path.includes('?') ? '&' : '?'}verbose`;
      const { status, body, route } = await this.caller.get(candidate, verbose);
      const refused = status === 401 || status === 403;
      if (candidate.guessed && (refused || status === 404)) {
        this.absent.add(where);
        continue;
      }
      if (refused) return lastingLoss(`${where} asks for credentials (HTTP ${status}).`, remedy);
      const reading = parseReadyz(path, status, redact(body));
      return { type: 'readyz', reading: await this.withReasons(candidate, reading), route };
    }
    if (!isPrimary(search)) return null;
    return lastingLoss('No probe, port or flag leads to a readiness endpoint.', remedy);
  }

  private async withReasons(candidate: Candidate, reading: ReadyzReading): Promise<ReadyzReading> {
    const base = candidate.endpoint.path.replace(/\/?(\?.*)?$/, '');
    const checks = reading.checks.map((check) => ({ ...check }));
    const unexplained = checks.filter(({ ok, reason }) => !ok && reason === null);
    for (const check of unexplained.slice(0, PROBES.maxCheckReasons)) {
      // The pod chose the name, and it must not lead out of the endpoint's path.
      const segments = check.name.split('/');
      if (!segments.every((segment) => /^\w[\w.:-]*$/.test(segment))) continue;
      const path = [base, ...segments.map(encodeURIComponent)].join('/');
      const answer = await this.caller.get(candidate, path).catch(() => null);
      if (answer === null) break;
      check.reason = textOf(parseCheckReason(answer.status, redact(answer.body)));
    }
    return { ...reading, checks };
  }
}
