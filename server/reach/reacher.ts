import type { Route } from '../../lib/observations/observation';
import type { ClusterConnection } from '../cluster/connection';
import type { PodReacher, PodRequest, PodResponse } from '../cluster/contracts';
import { startDeadline } from '../system/deadline';
import { reasonOf, quotable } from '../system/errors';
import { explainFailures } from './explain';
import { getByPodIp } from './pod-ip';
import { getByPortForward } from './port-forward';
import { getByProxy } from './proxy';
import { checkRequest } from './request';
import { RouteFailure, type PodAnswer, type RouteGet } from './route';
import { RouteMemory, type PortMemory } from './route-memory';

const INSIDE_ROUTES: Route[] = ['pod-ip', 'proxy', 'port-forward'];
/** Outside the cluster a pod's address may well belong to some other machine. */
const OUTSIDE_ROUTES: Route[] = ['proxy', 'port-forward'];

export interface ReacherOptions {
  routes?: Route[];
  /** Awaited before each request that goes through the API server. */
  admit?(signal: AbortSignal): Promise<void>;
}

/** `timeoutMs` holds for each route that a request tries. An abort rejects with the signal's reason. */
export function createReacher(connection: ClusterConnection, options: ReacherOptions = {}): PodReacher {
  const routes = options.routes ?? (connection.inCluster ? INSIDE_ROUTES : OUTSIDE_ROUTES);
  const memory = new RouteMemory();
  const getBy: Record<Route, RouteGet> = {
    'pod-ip': getByPodIp,
    proxy: (request) => getByProxy(connection, request),
    'port-forward': (request) => getByPortForward(connection, request),
  };

  async function tryRoute(
    route: Route,
    request: PodRequest,
    port: PortMemory,
    isFallback: boolean,
  ): Promise<PodAnswer | RouteFailure> {
    if (memory.isForbidden(request.pod.namespace, route)) return new RouteFailure('forbidden');
    const recent = route === 'port-forward' ? port.recentForwardFailure(isFallback) : null;
    if (recent) return recent;

    if (route !== 'pod-ip') await options.admit?.(request.signal);
    const outcome = await withinTimeout(getBy[route], request);
    if (outcome instanceof RouteFailure) {
      port.failed(route, outcome);
      if (outcome.kind === 'forbidden') memory.forbid(request.pod.namespace, route);
    } else {
      port.succeeded(route);
    }
    return outcome;
  }

  async function get(unchecked: PodRequest): Promise<PodResponse> {
    const request = checkRequest(unchecked);
    const port = memory.port(request.pod.uid, request.endpoint.port);
    const failures = new Map<Route, RouteFailure>();
    let refusedOnPodIp = false;

    for (const route of port.order(routes.filter((candidate) => canCarry(candidate, request)))) {
      // The proxy dials the pod IP too. Only port-forward can find a listener on loopback.
      if (refusedOnPodIp && (route !== 'port-forward' || port.listensOnPodIp || request.justStarted))
        continue;
      const isFallback = [...failures.values()].some(({ kind }) => kind === 'refused' || kind === 'timeout');
      const outcome = await tryRoute(route, request, port, isFallback);
      if (!(outcome instanceof RouteFailure)) return { ...outcome, route };
      failures.set(route, outcome);
      if (isPodsFault(route, outcome)) break;
      refusedOnPodIp ||= outcome.kind === 'refused' && route !== 'port-forward';
    }
    throw explainFailures(request, failures);
  }

  return { get, forget: (podUid) => memory.forget(podUid) };
}

function canCarry(route: Route, { loopback, bearerToken }: PodRequest): boolean {
  if (loopback) return route === 'port-forward';
  // The API server takes Authorization as meant for itself.
  return !(bearerToken && route === 'proxy');
}

/** A silent proxy proves nothing: many control planes have no way into the pod network. */
function isPodsFault(route: Route, { kind }: RouteFailure): boolean {
  return kind === 'garbage' || kind === 'too-large' || (kind === 'timeout' && route !== 'proxy');
}

async function withinTimeout(get: RouteGet, request: PodRequest): Promise<PodAnswer | RouteFailure> {
  request.signal.throwIfAborted();
  const deadline = startDeadline(request.signal, request.timeoutMs, () => new RouteFailure('timeout'));
  try {
    return await get({ ...request, signal: deadline.signal });
  } catch (error) {
    request.signal.throwIfAborted();
    if (deadline.signal.aborted) return new RouteFailure('timeout');
    return error instanceof RouteFailure ? error : new RouteFailure('unavailable', quotable(reasonOf(error)));
  } finally {
    deadline.release();
  }
}
