import { request as httpRequest } from 'node:http';
import { isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import type { PodRequest } from '../cluster/contracts';
import { codeOf } from '../system/errors';
import { readUpTo, responseTo } from '../cluster/http';
import { RouteFailure, type PodAnswer } from './route';

/** One GET over a connection that leads to the pod itself. Always closes the connection. */
export async function exchange(connection: Duplex, host: string, request: PodRequest): Promise<PodAnswer> {
  const { endpoint, bearerToken } = request;
  let routeFailure: RouteFailure | undefined;
  connection.on('error', (error) => {
    if (error instanceof RouteFailure) routeFailure = error;
  });
  // Pods sign their own certificates, so there is nothing to verify them against.
  const socket =
    endpoint.scheme === 'https' ? connectTls({ socket: connection, rejectUnauthorized: false }) : connection;
  socket.on('error', () => undefined);
  try {
    const outgoing = httpRequest({
      createConnection: () => socket,
      path: endpoint.path,
      headers: {
        host: `${isIPv6(host) ? `[${host}]` : host}:${endpoint.port}`,
        'user-agent': 'whyz',
        accept: '*/*',
        connection: 'close',
        ...(bearerToken && { authorization: `Bearer ${bearerToken}` }),
      },
    });
    const response = await responseTo(outgoing, request.signal);
    const { text, cut } = await readUpTo(response, request.maxBytes);
    // A body that ends with its connection looks complete when we are the ones who closed it.
    request.signal.throwIfAborted();
    if (cut) throw new RouteFailure('too-large');
    return { status: response.statusCode ?? 0, body: text };
  } catch (error) {
    throw routeFailure ?? (error instanceof RouteFailure ? error : garbage(error));
  } finally {
    socket.destroy();
    connection.destroy();
  }
}

function garbage(error: unknown): RouteFailure {
  const code = codeOf(error);
  if (code.startsWith('HPE_')) return new RouteFailure('garbage', 'it is not HTTP');
  if (/^(EPROTO$|ERR_SSL_)/.test(code)) return new RouteFailure('garbage', 'the TLS handshake failed');
  return new RouteFailure('garbage', 'the connection closed early');
}
