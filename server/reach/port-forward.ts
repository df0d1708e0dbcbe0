import { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { ApiAccess, ClusterConnection } from '../cluster/connection';
import type { PodRequest } from '../cluster/contracts';
import { unlessAborted } from '../system/deadline';
import { ApiError } from '../cluster/errors';
import { networkError } from '../cluster/failures';
import { quotable } from '../system/errors';
import { readFailure } from '../cluster/http';
import { exchange } from './exchange';
import { podApiPath } from './request';
import { RouteFailure, type PodAnswer } from './route';

// In this protocol a message starts with its channel's number, and a channel with the port's.
const PROTOCOL = 'v4.channel.k8s.io';
const DATA_CHANNEL = 0;
const ERROR_CHANNEL = 1;
const PORT_PREFIX_BYTES = 2;
const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

export async function getByPortForward(
  connection: ClusterConnection,
  request: PodRequest,
): Promise<PodAnswer> {
  for (let tries = 1; ; tries++) {
    const access = await unlessAborted(connection.access(), request.signal);
    try {
      return await exchange(await openTunnel(connection, access, request), 'localhost', request);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.kind === 'forbidden') throw new RouteFailure('forbidden');
      if (error.kind !== 'unauthorized' || tries > 1 || !access.reject()) throw error;
    }
  }
}

async function openTunnel(
  connection: ClusterConnection,
  access: ApiAccess,
  request: PodRequest,
): Promise<Duplex> {
  const url = `${connection.server}${podApiPath(request.pod)}/portforward?ports=${request.endpoint.port}`;
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(url, PROTOCOL, {
    agent: access.agent,
    headers: access.headers,
    perMessageDeflate: false,
    maxPayload: MAX_MESSAGE_BYTES,
  });
  // Made before the socket opens, because the first messages can arrive with the handshake.
  const tunnel = tunnelOver(socket);
  const opened = new Promise<void>((resolve, reject) => {
    socket.on('open', resolve);
    socket.on('error', (error) => reject(networkError(connection.address, error)));
    socket.on('unexpected-response', (_, response) => void readFailure(connection, response).then(reject));
  });
  try {
    await unlessAborted(opened, request.signal);
    if (tunnel.errored) throw tunnel.errored;
    return tunnel;
  } catch (error) {
    tunnel.destroy();
    throw error;
  }
}

function tunnelOver(socket: WebSocket): Duplex {
  const prefixLeft = [PORT_PREFIX_BYTES, PORT_PREFIX_BYTES];
  let hasAnswered = false;
  const tunnel = new Duplex({
    read: () => socket.resume(),
    // A write fails only when the socket is closing, and the read side then tells why.
    write: (chunk: Buffer, _, done) =>
      socket.send(Buffer.concat([Buffer.of(DATA_CHANNEL), chunk]), () => done()),
    destroy(error, done): void {
      socket.terminate();
      done(error);
    },
  });
  tunnel.on('error', () => undefined);

  socket.on('message', (message: Buffer) => {
    const channel = message[0];
    if (channel !== DATA_CHANNEL && channel !== ERROR_CHANNEL) return;
    const prefix = prefixLeft[channel] ?? 0;
    prefixLeft[channel] = Math.max(0, prefix - (message.length - 1));
    const payload = message.subarray(1 + prefix);
    if (payload.length === 0) return;
    if (channel === DATA_CHANNEL) {
      hasAnswered = true;
      if (!tunnel.push(payload)) socket.pause();
    } else if (!hasAnswered) {
      // After an answer, runtimes report even an ordinary close as an error.
      tunnel.destroy(forwardFailure(payload.toString('utf8')));
    }
  });
  socket.on('close', () => tunnel.push(null));
  return tunnel;
}

function forwardFailure(message: string): RouteFailure {
  if (/connection refused/i.test(message)) return new RouteFailure('refused');
  if (/connection reset|broken pipe/i.test(message))
    return new RouteFailure('garbage', 'the connection closed early');
  return new RouteFailure('unavailable', quotable(message));
}
