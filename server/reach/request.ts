import { unescape } from 'node:querystring';
import type { PodRequest, PodTarget } from '../cluster/contracts';
import { PodUnreachable } from './errors';

const OBJECT_NAME = /^[a-z0-9][a-z0-9.-]*$/i;
const TOKEN = /^[\x21-\x7e]+$/;
const DOT_SEGMENT = /(^|[/\\])\.\.?([/\\;]|$)/;
const UNSAFE_IN_QUERY = /[^\w.~=&%+,:/-]/gu;
const MAX_PATH_LENGTH = 2048;

/** Endpoints come from annotations, which anyone who can create a pod may write. Returns it encoded. */
export function checkRequest(request: PodRequest): PodRequest {
  const { pod, endpoint } = request;
  const bearerToken = request.bearerToken?.trim() || undefined;
  if (!OBJECT_NAME.test(pod.namespace) || !OBJECT_NAME.test(pod.name)) throw invalid("The pod's name");
  if (!Number.isInteger(endpoint.port) || endpoint.port < 1 || endpoint.port > 65535) {
    throw invalid(`The port ${endpoint.port}`);
  }
  if (bearerToken && !TOKEN.test(bearerToken)) throw invalid('The metrics token');
  return { ...request, bearerToken, endpoint: { ...endpoint, path: encodePath(endpoint.path) } };
}

/** Names were checked, so they need no encoding. */
export function podApiPath(pod: PodTarget, name = pod.name): string {
  return `/api/v1/namespaces/${pod.namespace}/pods/${name}`;
}

/** Under pods/proxy, a path that climbs would read the API with whyz's own rights. */
function encodePath(target: string): string {
  if (target.length > MAX_PATH_LENGTH || /\p{Cs}/u.test(target)) throw invalid("The endpoint's path");
  const [path = '', ...query] = target.split('?');
  if (DOT_SEGMENT.test(decodeFully(path))) {
    throw new PodUnreachable(
      'no-route',
      'The endpoint\'s path has a "." or ".." segment, so it was not requested.',
    );
  }
  const segments = path.replace(/^\/+/, '').split('/');
  const encoded = `/${segments.map((segment) => encodeURIComponent(unescape(segment))).join('/')}`;
  return query.length > 0
    ? `${encoded}?${query.join('?').replace(UNSAFE_IN_QUERY, encodeURIComponent)}`
    : encoded;
}

/** Each gateway on the way may decode once more. */
function decodeFully(text: string): string {
  const decoded = unescape(text);
  return decoded === text ? text : decodeFully(decoded);
}

function invalid(what: string): PodUnreachable {
  return new PodUnreachable('no-route', `${what} is not valid, so the pod was not asked.`);
}
