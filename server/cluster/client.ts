import { PassThrough, pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { ClusterConnection } from './connection';
import type { ApiRequest, ApiResponse, ClusterClient } from './contracts';
import { onAbort, startDeadline, type Timeout } from '../system/deadline';
import { ApiError } from './errors';
import { networkError } from './failures';
import { readFailure, readUpTo, sendGet } from './http';

const DEFAULT_TIMEOUT_MS = 15_000;
const MAX_JSON_BYTES = 256 * 1024 * 1024;
/** Each chunk is a trip to the thread pool and back, which is slow while the event loop is busy. */
const GUNZIP_CHUNK_BYTES = 256 * 1024;
const TCP_KEEP_ALIVE_MS = 15_000;

/** An aborted call rejects with its signal's reason. Every other failure is an `ApiError`. */
export function createClient(connection: ClusterConnection): ClusterClient {
  const who = `The API server at ${connection.address}`;

  function deadlineFor({ signal, timeoutMs = DEFAULT_TIMEOUT_MS }: ApiRequest): Timeout {
    const message = `${who} did not answer within ${timeoutMs / 1000} s.`;
    return startDeadline(signal, timeoutMs, () => new ApiError('timeout', message));
  }

  function explain(error: unknown, { signal }: Timeout): Error {
    return signal.aborted ? (signal.reason as Error) : networkError(connection.address, error);
  }

  async function json<Body>(request: ApiRequest): Promise<Body> {
    const deadline = deadlineFor(request);
    try {
      const headers = { accept: request.accept ?? 'application/json', 'accept-encoding': 'gzip' };
      const response = await getOk(connection, pathOf(request), headers, deadline.signal);
      const { text, cut } = await readUpTo(decoded(response), MAX_JSON_BYTES);
      if (cut) throw new ApiError('server', `${who} sent too large an answer for ${request.path}.`);
      return JSON.parse(text) as Body;
    } catch (error) {
      if (error instanceof SyntaxError)
        throw new ApiError('server', `${who} sent no JSON for ${request.path}.`);
      throw explain(error, deadline);
    } finally {
      deadline.release();
    }
  }

  async function stream(request: ApiRequest): Promise<Readable> {
    const deadline = deadlineFor(request);
    let response: ApiResponse;
    try {
      const headers = { accept: request.accept ?? 'application/json, */*' };
      response = await getOk(connection, pathOf(request), headers, deadline.signal);
    } catch (error) {
      deadline.release();
      throw explain(error, deadline);
    }
    deadline.stopClock();
    // Over HTTP/1.1, a quiet stream whose peer has vanished would otherwise stay open for ever.
    response.socket?.setKeepAlive(true, TCP_KEEP_ALIVE_MS);

    const body = new PassThrough();
    // It may fail before the caller reads, who still gets the error from the first read.
    body.on('error', () => undefined);
    body.on('close', () => {
      deadline.release();
      response.destroy();
    });
    response.on('error', (error) => body.destroy(explain(error, deadline)));
    onAbort(deadline.signal, () => body.destroy(deadline.signal.reason as Error));
    return response.pipe(body);
  }

  const dropIdleConnections = (): void => connection.dropIdleConnections?.();
  const { name, inCluster, serviceAccount, kubectlFlags } = connection;
  return { name, inCluster, serviceAccount, kubectlFlags, json, stream, dropIdleConnections };
}

async function getOk(
  connection: ClusterConnection,
  path: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<ApiResponse> {
  for (let tries = 1; ; tries++) {
    const { response, access } = await sendGet(connection, path, headers, signal);
    if (response.statusCode === 200) return response;
    const failure = await readFailure(connection, response, decoded(response));
    if (failure.kind !== 'unauthorized' || tries > 1 || !access.reject()) throw failure;
  }
}

function pathOf({ path, query = {} }: ApiRequest): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) search.set(name, value);
  return search.size > 0 ? `${path}?${search.toString()}` : path;
}

function decoded(response: ApiResponse): Readable {
  if (response.headers['content-encoding'] !== 'gzip') return response;
  // The reader meets any error on the returned stream.
  return pipeline(response, createGunzip({ chunkSize: GUNZIP_CHUNK_BYTES }), () => undefined);
}
