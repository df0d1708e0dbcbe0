import {
  request as httpRequest,
  type ClientRequest,
  type IncomingMessage,
  type RequestOptions,
} from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Readable } from 'node:stream';
import type { ApiAccess, ClusterConnection } from './connection';
import { onAbort, unlessAborted } from '../system/deadline';
import { answerError } from './failures';
import { codeOf } from '../system/errors';
import type { ApiError } from './errors';
import { tallyRequest } from './request-tally';
import type { ApiResponse } from './contracts';

export const MAX_ERROR_BODY_BYTES = 16 * 1024;

export interface Sent {
  response: ApiResponse;
  access: ApiAccess;
}

/** One GET to the API server, whatever its status. The path is sent as it is, never normalised. */
export async function sendGet(
  connection: ClusterConnection,
  path: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<Sent> {
  signal.throwIfAborted();
  const access = await unlessAborted(connection.access(), signal);
  const server = new URL(connection.server);
  const all = { ...headers, ...access.headers };
  const fullPath = server.pathname.replace(/\/$/, '') + path;
  try {
    const response =
      (await access.http2?.get({ ...all, ':path': fullPath }, signal)) ??
      (await getByHttp1(server, { path: fullPath, agent: access.agent, headers: all }, signal));
    tallyRequest(path, response.statusCode);
    return { response, access };
  } catch (error) {
    tallyRequest(path, undefined);
    throw error;
  }
}

async function getByHttp1(server: URL, options: RequestOptions, signal: AbortSignal): Promise<ApiResponse> {
  for (;;) {
    const request = (server.protocol === 'https:' ? httpsRequest : httpRequest)(server, options);
    try {
      return await responseTo(request, signal);
    } catch (error) {
      // The server may close an idle connection just as we use it. Each retry takes one from the pool.
      if (!request.reusedSocket || !['ECONNRESET', 'EPIPE'].includes(codeOf(error))) throw error;
    }
  }
}

/** Sends the request. An abort, before or after the headers, closes its socket. */
export function responseTo(request: ClientRequest, signal: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    request.on('error', reject);
    request.on('response', (answer) => {
      response = answer;
      resolve(answer);
    });
    const unlink = onAbort(signal, () => {
      // A request that still waits for its socket would report nothing.
      reject(signal.reason as Error);
      (response ?? request).destroy(signal.reason as Error);
    });
    request.on('close', () => {
      unlink();
      reject(new Error('the connection closed without an answer'));
    });
    request.end();
  });
}

/** Reads at most `maxBytes`, and destroys a stream that holds more. */
export async function readUpTo(stream: Readable, maxBytes: number): Promise<{ text: string; cut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return { text: Buffer.concat(chunks, Math.min(size, maxBytes)).toString('utf8'), cut: size > maxBytes };
}

export async function readFailure(
  connection: ClusterConnection,
  response: ApiResponse,
  body: Readable = response,
): Promise<ApiError> {
  // The status is news enough when the body breaks off.
  const { text } = await readUpTo(body, MAX_ERROR_BODY_BYTES).catch(() => ({ text: '' }));
  const who = `The API server at ${connection.address}`;
  return answerError(who, response.statusCode ?? 0, text, response.headers['retry-after']);
}
