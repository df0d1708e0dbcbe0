import type { Candidate, EndpointSearch } from '../../../lib/kube/endpoints';
import type { Endpoint } from '../../../lib/observations/facts';
import type { PodResponse } from '../../cluster/contracts';
import { PodUnreachable } from '../../reach/errors';
import type { Context } from '../../collect/context';
import { PROBES } from '../../collect/limits';
import type { WatchedRun } from '../run';

export interface ProbeResponse extends PodResponse {
  scheme: Endpoint['scheme'];
}

/** What Go's TLS server and client say to a peer that speaks the other protocol. */
const WRONG_SCHEME =
  /HTTP request (was sent )?to (an )?HTTPS|HTTP response to HTTPS|not look like a TLS handshake/i;

export function endpointSearch(run: WatchedRun): EndpointSearch {
  const { pod, container, controller, loggedMetricsAddress, defaultMetricsPort } = run;
  const workloadSettings = controller.workload.fact.settings;
  return { pod, container, workloadSettings, loggedMetricsAddress, defaultMetricsPort };
}

export function describeEndpoint({ port, path }: Endpoint): string {
  return `:${port}${path}`;
}

/** Makes one signal's requests to a pod, within the global budget, and learns which scheme it speaks. */
export class Caller {
  /** How long the last request took, once it had its turn. */
  tookMs = 0;
  private readonly schemes = new Map<number, Endpoint['scheme']>();
  private slow = false;

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    private readonly limits: { timeoutMs: number; maxBytes: number },
    private readonly signal: AbortSignal,
  ) {}

  async get(candidate: Candidate, path = candidate.endpoint.path): Promise<ProbeResponse> {
    const { port } = candidate.endpoint;
    const scheme = this.schemes.get(port) ?? candidate.endpoint.scheme;
    const first = this.send(candidate, { scheme, port, path });
    if (!(await first.then(answersOtherScheme, speaksOtherScheme))) return first;
    const other = scheme === 'http' ? 'https' : 'http';
    const second = await this.send(candidate, { scheme: other, port, path }).catch(() => null);
    if (second === null || answersOtherScheme(second)) return first;
    this.schemes.set(port, other);
    return second;
  }

  /** There is no falling back to HTTP here: a token never travels in the clear. */
  getWithToken(candidate: Candidate, token: string): Promise<ProbeResponse> {
    return this.send(candidate, { ...candidate.endpoint, scheme: 'https' }, token);
  }

  private send({ loopback }: Candidate, endpoint: Endpoint, bearerToken?: string): Promise<ProbeResponse> {
    const { context, run, signal } = this;
    return context.probeBudget.run(this.slow ? 'slow' : run.attention, signal, async () => {
      const { namespace, name, uid, ip } = run.pod.fact;
      const pod = { namespace, name, uid, ip };
      const startedAt = performance.now();
      try {
        const response = await context.reacher.get({
          pod,
          endpoint,
          loopback,
          justStarted: Math.abs(Date.now() - (run.state.startedAt ?? 0)) < PROBES.justStartedMs,
          bearerToken,
          ...this.limits,
          signal,
        });
        if (response.route === 'proxy') context.blindSpots.clear({ resource: 'pods/proxy', namespace });
        if (response.route === 'port-forward')
          context.blindSpots.clear({ resource: 'pods/portforward', namespace });
        this.slow = false;
        return { ...response, scheme: endpoint.scheme };
      } catch (error) {
        this.slow =
          error instanceof PodUnreachable && (error.kind === 'timeout' || error.kind === 'too-large');
        for (const resource of error instanceof PodUnreachable ? error.missingPermissions : []) {
          context.blindSpots.forbidden({ resource, namespace }, run.controller.signal);
        }
        throw error;
      } finally {
        this.tookMs = performance.now() - startedAt;
        this.slow ||= this.tookMs >= PROBES.slowMs;
      }
    });
  }
}

function answersOtherScheme({ status, body }: PodResponse): boolean {
  return status >= 400 && WRONG_SCHEME.test(body.slice(0, 1000));
}

function speaksOtherScheme(error: unknown): boolean {
  return error instanceof PodUnreachable && (error.kind === 'garbage' || WRONG_SCHEME.test(error.message));
}
