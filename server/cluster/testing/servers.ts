import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { RequestListener, ServerResponse } from 'node:http';
import { createServer as createHttpsServer, type Server as HttpsServer } from 'node:https';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createConnection, type ClusterConnection } from '../connection';
import type { ClusterEntry, UserEntry } from '../kubeconfig-files';
import { selfSigned } from './certificate';

export interface Listening {
  port: number;
  /** Those open now. */
  sockets: Set<Socket>;
  connections(): number;
}

export interface TestApi extends Listening {
  server: HttpsServer;
  url: string;
  connect(user?: UserEntry, cluster?: ClusterEntry): ClusterConnection;
}

export const NEVER_ABORTED = new AbortController().signal;
export const API_CERTIFICATE = selfSigned('api.test');

/** Listens on loopback until the test ends. */
export async function listen(server: Server, port = 0): Promise<Listening> {
  const sockets = new Set<Socket>();
  let connections = 0;
  server.on('connection', (socket) => {
    connections++;
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket)).on('error', () => undefined);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { port: (server.address() as AddressInfo).port, sockets, connections: () => connections };
}

/** A free port, below those that the kernel gives to other tests' servers. */
export async function closedPort(): Promise<number> {
  for (let tries = 1; ; tries++) {
    const port = randomInt(20_000, 30_000);
    try {
      const server = createServer().listen(port, '127.0.0.1');
      await once(server, 'listening');
      await once(server.close(), 'close');
      return port;
    } catch (error) {
      if (tries === 10) throw error;
    }
  }
}

export async function startApi(handler: RequestListener): Promise<TestApi> {
  const server = createHttpsServer(
    { ...API_CERTIFICATE, requestCert: true, rejectUnauthorized: false },
    handler,
  );
  const listening = await listen(server);
  const url = `https://127.0.0.1:${listening.port}`;
  const trusted = {
    server: url,
    'certificate-authority-data': Buffer.from(API_CERTIFICATE.cert).toString('base64'),
    'tls-server-name': 'api.test',
  };
  return {
    ...listening,
    server,
    url,
    connect: (user = { token: 'cluster-secret' }, cluster = {}) =>
      createConnection({
        name: 'test',
        inCluster: false,
        cluster: { ...trusted, ...cluster },
        user,
        env: process.env,
      }),
  };
}

export function statusBody(code: number, message: string, details?: object): string {
  return JSON.stringify({ kind: 'Status', status: 'Failure', code, message, details });
}

export function sendStatus(response: ServerResponse, code: number, message: string, details?: object): void {
  response.writeHead(code, { 'content-type': 'application/json' }).end(statusBody(code, message, details));
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}
