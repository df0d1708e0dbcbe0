import { request as httpRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import type { PodRequest } from '../../cluster/contracts';
import { NEVER_ABORTED, sendStatus, startApi, statusBody, type TestApi } from '../../cluster/testing/servers';

export interface FakeCluster extends TestApi {
  /** The subresource of each request for the pod, in order. */
  calls: string[];
  forbidden: Set<'proxy' | 'portforward'>;
  /** Answers in place of the proxy, when set. */
  proxyFault: ((response: ServerResponse) => void) | null;
}

const PROXY_PATH = /^\/api\/v1\/namespaces\/ns\/pods\/(https:)?web:(\d+)\/proxy(\/.*)$/;

export function podRequest(port: number, changes: Partial<PodRequest> = {}): PodRequest {
  return {
    pod: { namespace: 'ns', name: 'web', uid: 'uid', ip: '127.0.0.1' },
    endpoint: { scheme: 'http', port, path: '/readyz' },
    timeoutMs: 10_000,
    maxBytes: 1_000_000,
    signal: NEVER_ABORTED,
    ...changes,
  };
}

/** An API server with one pod, `ns/web`, whose ports are those that the test opened on loopback. */
export async function startFakeCluster(): Promise<FakeCluster> {
  const api = await startApi((request, response) => {
    const target = PROXY_PATH.exec(request.url ?? '');
    if (target) cluster.calls.push('proxy');
    if (request.headers.authorization !== 'Bearer cluster-secret') sendStatus(response, 401, 'Unauthorized');
    else if (cluster.forbidden.has('proxy')) sendStatus(response, 403, 'cannot get resource "pods/proxy"');
    else if (!target) sendStatus(response, 404, 'not found', { kind: 'pods' });
    else if (cluster.proxyFault) cluster.proxyFault(response);
    else proxy(target, response);
  });
  const cluster: FakeCluster = { ...api, calls: [], forbidden: new Set(), proxyFault: null };

  const sockets = new WebSocketServer({
    server: api.server,
    verifyClient(_, done): void {
      cluster.calls.push('portforward');
      done(
        !cluster.forbidden.has('portforward'),
        403,
        statusBody(403, 'cannot get resource "pods/portforward"'),
      );
    },
  });
  sockets.on('connection', forward);
  return cluster;
}

function proxy([, secure, port, path]: string[], response: ServerResponse): void {
  const options = { host: '127.0.0.1', port, path, agent: false, rejectUnauthorized: false };
  const outgoing = (secure ? httpsRequest : httpRequest)(options, (answer) => {
    pipeline(answer, response.writeHead(answer.statusCode ?? 500, answer.headers), () => undefined);
  });
  outgoing.on('error', (error: NodeJS.ErrnoException) => {
    const cause = error.code === 'ECONNREFUSED' ? 'connect: connection refused' : 'malformed HTTP response';
    if (!response.headersSent) sendStatus(response, 503, `error trying to reach service: ${cause}`);
  });
  response.on('close', () => outgoing.destroy());
  outgoing.end();
}

function forward(socket: WebSocket, request: IncomingMessage): void {
  const port = Number(request.url?.split('ports=')[1]);
  const send = (channel: number, data: Buffer): void =>
    socket.send(Buffer.concat([Buffer.of(channel), data]));
  for (const channel of [0, 1]) send(channel, Buffer.of(port & 0xff, port >> 8));
  const pod = connect(port, '127.0.0.1');
  pod.on('data', (data) => send(0, data));
  pod.on('error', () => send(1, Buffer.from(`error forwarding port ${port}: connection refused`)));
  pod.on('close', () => socket.close());
  socket.on('message', (message: Buffer) => pod.write(message.subarray(1)));
  socket.on('close', () => pod.destroy()).on('error', () => undefined);
}
