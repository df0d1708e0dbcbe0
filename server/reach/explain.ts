import type { Route } from '../../lib/observations/observation';
import type { PodRequest } from '../cluster/contracts';
import { PodUnreachable, type PodPermission } from './errors';
import type { RouteFailure } from './route';

const PERMISSIONS: Partial<Record<Route, PodPermission>> = {
  proxy: 'pods/proxy',
  'port-forward': 'pods/portforward',
};

/** One error for all the routes tried. What the pod did matters more than what a route lacked. */
export function explainFailures(request: PodRequest, failures: Map<Route, RouteFailure>): PodUnreachable {
  const port = `Port ${request.endpoint.port}`;
  const tried = [...failures];
  const first = (kind: RouteFailure['kind']): RouteFailure | undefined =>
    tried.find(([, failure]) => failure.kind === kind)?.[1];
  const missing = tried.flatMap(([route, { kind }]) =>
    kind === 'forbidden' ? (PERMISSIONS[route] ?? []) : [],
  );

  if (first('too-large')) {
    return new PodUnreachable('too-large', `${port} answered with more than ${request.maxBytes} bytes.`);
  }
  const garbage = first('garbage');
  if (garbage) return new PodUnreachable('garbage', `${port} gave no usable answer: ${garbage.message}.`);
  if (first('refused')) {
    const doubt = missing.includes('pods/portforward')
      ? ' (if it listens on loopback only, whyz needs pods/portforward)'
      : '';
    return new PodUnreachable('refused', `${port} refused the connection${doubt}.`);
  }
  if (first('timeout')) {
    return new PodUnreachable('timeout', `${port} did not answer within ${request.timeoutMs / 1000} s.`);
  }
  if (missing.length > 0) {
    const lack = `whyz has no permission for ${missing.join(' or ')} in the namespace ${request.pod.namespace}`;
    return new PodUnreachable('forbidden', `${port} cannot be reached, because ${lack}.`, missing);
  }
  const reasons = tried.map(([route, { message }]) => `by ${route} (${message})`).join(' or ');
  return new PodUnreachable('no-route', `${port} cannot be reached ${reasons || whyNoRoute(request)}.`);
}

function whyNoRoute({ loopback, bearerToken }: PodRequest): string {
  if (loopback) return 'without port-forward, because it listens on loopback only';
  return bearerToken ? 'by pods/proxy, which drops the token' : 'while every route is turned off';
}
