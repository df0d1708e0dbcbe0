import { once } from 'node:events';
import { request, type IncomingHttpHeaders, type IncomingMessage, type RequestOptions } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { WebSocket } from 'ws';
import type { ServerMessage } from '../../lib/stream/messages';

export interface Answer {
  status: number | undefined;
  headers: IncomingHttpHeaders;
  /** A recording is unpacked. */
  body: string;
}

export interface Listener {
  socket: WebSocket;
  messages: ServerMessage[];
  /** The close code. */
  closed: Promise<number>;
}

export const bearer = (token: string): Record<string, string> => ({ authorization: `Bearer ${token}` });

/** Unlike `fetch`, it can set Host and the address to call from. */
export async function call(url: string, options: RequestOptions = {}): Promise<Answer> {
  const [response] = (await once(request(url, options).end(), 'response')) as [IncomingMessage];
  const { statusCode: status, headers } = response;
  const bytes = await buffer(response);
  return { status, headers, body: (headers['content-disposition'] ? gunzipSync(bytes) : bytes).toString() };
}

/** Resolves after the snapshot. Rejects with the status if the stream is refused. */
export async function listenTo(whyzUrl: string, options: RequestOptions = {}): Promise<Listener> {
  const socket = new WebSocket(`${whyzUrl}/api/stream`, options);
  const messages: ServerMessage[] = [];
  socket.on('message', (data: Buffer) => messages.push(JSON.parse(data.toString()) as ServerMessage));
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  await once(socket, 'message');
  return { socket, messages, closed };
}
