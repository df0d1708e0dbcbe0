import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Gate } from '../auth/gate';
import { Refusal } from '../auth/refusal';
import { TrustedProxies } from '../auth/trusted-proxies';
import type { Feed } from '../feed/feed';
import { createMetrics } from '../metrics/registry';
import { StreamServer } from '../stream/stream-server';
import { Admission } from './admission';
import type { Assets } from './assets';
import { isLoopback } from '../../lib/kube/address';
import {
  EXPORTS,
  HEADERS_TIMEOUT_MS,
  IDLE_TIMEOUT_MS,
  MAX_CONNECTIONS,
  MAX_HEADER_BYTES,
  QUERIES,
  SOCKETS,
} from './limits';
import { refusalReply, send, sendAndHangUp, textReply, type Reply } from './reply';
import { replyTo, type Site } from './routes';
import { Slots } from './slots';
import { ticketFor } from './upgrade';

export interface ServerOptions {
  feed: Feed;
  assets: Assets;
  host: string;
  port: number;
  basePath?: string;
  allowedHosts?: string[];
  proxies?: TrustedProxies;
  /** Without one, everyone sees everything. */
  gate?: Gate;
  /** For faults of whyz's own, which cost one answer and not the server. */
  onError: (error: unknown) => void;
}

export interface RunningServer {
  /** With the base path. */
  url: string;
  close(): Promise<void>;
}

/** Serves the feed. Rejects with Node's own error when it cannot listen. */
export async function startServer({
  feed,
  assets,
  host,
  port,
  basePath = '',
  allowedHosts = [],
  proxies = new TrustedProxies([]),
  gate,
  onError,
}: ServerOptions): Promise<RunningServer> {
  const server = createBoundedServer();
  await once(server.listen(port, host), 'listening');

  const stream = new StreamServer(feed, onError);
  const site: Site = {
    basePath,
    exposure: { onLoopback: isLoopback(host), allowedHosts, proxies },
    gate,
    admission: new Admission(feed, gate, proxies),
    source: () => feed.current().source,
    assets,
    metrics: createMetrics(feed, () => stream.viewers),
    exports: new Slots('exports', EXPORTS),
    queries: new Slots('questions about the past', QUERIES),
  };
  const sockets = new Slots('sockets', SOCKETS);
  const failureReply = (error: unknown): Reply => {
    if (error instanceof Refusal) return refusalReply(error);
    onError(error);
    return textReply(500, 'whyz could not answer. Its own output says why.');
  };

  server.on('error', onError);
  server.on('request', (request, response) => {
    replyTo(request, response, site)
      .catch(failureReply)
      .then((reply) => send(response, reply))
      .catch(onError);
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    ticketFor(request, socket, site, sockets)
      .then((ticket) => ticket && stream.accept(request, socket, head, ticket))
      .catch((error: unknown) => sendAndHangUp(socket, failureReply(error)));
  });

  const address = server.address() as AddressInfo;
  return {
    url: `http://${address.family === 'IPv6' ? `[${address.address}]` : address.address}:${address.port}${basePath}`,
    async close(): Promise<void> {
      stream.close();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function createBoundedServer(): Server {
  const server = createServer({
    maxHeaderSize: MAX_HEADER_BYTES,
    headersTimeout: HEADERS_TIMEOUT_MS,
    requestTimeout: HEADERS_TIMEOUT_MS,
    connectionsCheckingInterval: 1000,
    keepAliveTimeout: IDLE_TIMEOUT_MS,
  });
  server.maxConnections = MAX_CONNECTIONS;
  // Ends a client that has stopped reading its answer.
  return server.setTimeout(IDLE_TIMEOUT_MS);
}
