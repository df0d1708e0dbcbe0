import { createClient } from '../cluster/client';
import type { ClusterConnection } from '../cluster/connection';
import type { PodRequest } from '../cluster/contracts';
import { ApiError } from '../cluster/errors';
import { networkError, parseStatus } from '../cluster/failures';
import { quotable } from '../system/errors';
import { MAX_ERROR_BODY_BYTES, readUpTo, sendGet } from '../cluster/http';
import { podApiPath } from './request';
import { RouteFailure, type PodAnswer } from './route';

const IMPOSSIBLE_POD_NAME = 'whyz_access_check';
const DIAL_FAILED = /^(error trying to reach service|error dialing backend): /;
const API_THROTTLED = /^Too many requests, please try again later/;

export async function getByProxy(connection: ClusterConnection, request: PodRequest): Promise<PodAnswer> {
  const answer = await ask(connection, request);
  if (!readsAsDenial(answer)) return answer;
  // A pod can deny in the API server's very words, and believing it would close the route to its neighbours.
  const verdict = await askApiServerAlone(connection, request);
  if (verdict?.kind === 'unauthorized') throw verdict;
  if (answer.status === 401) return ask(connection, request);
  if (verdict?.kind === 'forbidden') throw new RouteFailure('forbidden');
  if (verdict && verdict.kind !== 'not-found') throw verdict;
  return answer;
}

async function ask(connection: ClusterConnection, request: PodRequest): Promise<PodAnswer> {
  const { pod, endpoint, maxBytes, signal } = request;
  const target = `${endpoint.scheme === 'https' ? 'https:' : ''}${pod.name}:${endpoint.port}`;
  const path = `${podApiPath(pod, target)}/proxy${endpoint.path}`;
  const { response } = await sendGet(connection, path, { accept: '*/*' }, signal).catch((error: unknown) => {
    throw networkError(connection.address, error);
  });
  const status = response.statusCode ?? 0;
  // The API server's errors must be read whole, however little the caller wants of the pod.
  const limit = status < 400 ? maxBytes : Math.max(maxBytes, MAX_ERROR_BODY_BYTES);
  const { text, cut } = await readUpTo(response, limit).catch(() => {
    throw new RouteFailure('garbage', 'the connection closed early');
  });
  signal.throwIfAborted();
  const failure = apiServerFailure(status, text);
  if (failure) throw failure;
  if (cut) throw new RouteFailure('too-large');
  return { status, body: text };
}

function readsAsDenial({ status, body }: PodAnswer): boolean {
  const message = status === 401 || status === 403 ? parseStatus(body)?.message : undefined;
  return message !== undefined && (status === 401 || message.includes('pods/proxy'));
}

/** Proxies to a pod that cannot exist, so only the API server can answer. Renews expired credentials. */
async function askApiServerAlone(
  connection: ClusterConnection,
  request: PodRequest,
): Promise<ApiError | null> {
  const path = `${podApiPath(request.pod, IMPOSSIBLE_POD_NAME)}/proxy/`;
  try {
    await createClient(connection).json({ path, signal: request.signal });
    return null;
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}

/** Null when the answer is the pod's own, or a denial that has yet to be checked. */
function apiServerFailure(code: number, body: string): RouteFailure | null {
  if (code < 400 || code === 401 || code === 403) return null;
  const status = parseStatus(body);
  const message = status?.message ?? body;
  if (code >= 500 && DIAL_FAILED.test(message)) return dialFailure(message.replace(DIAL_FAILED, ''));
  if (code === 429 && API_THROTTLED.test(message))
    return new RouteFailure('unavailable', 'the API server is busy');
  if (!status) return null;

  if (code === 404) {
    return status.details?.kind === 'pods' ? new RouteFailure('unavailable', 'the pod is gone') : null;
  }
  if (message.includes('address not allowed')) {
    return new RouteFailure('unavailable', 'the pod has no address that the API server may dial');
  }
  // Any other Status could be either's. Another route can tell; blaming the pod could be a lie.
  return new RouteFailure('unavailable', quotable(message));
}

function dialFailure(cause: string): RouteFailure {
  if (/malformed|invalid header|too many transfer|bad Content-Length/i.test(cause)) {
    return new RouteFailure('garbage', 'it is not HTTP');
  }
  if (cause.includes('connection refused')) return new RouteFailure('refused');
  if (/tls: |HTTP response to HTTPS/.test(cause))
    return new RouteFailure('garbage', 'the TLS handshake failed');
  if (/EOF|connection reset|server closed/.test(cause)) {
    return new RouteFailure('garbage', 'the connection closed early');
  }
  return new RouteFailure('dead', quotable(cause));
}
