import { once } from 'node:events';
import { createServer, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Feed } from '../feed/feed';
import { createMetrics } from '../metrics/registry';
import { StreamServer } from '../stream/stream-server';
import type { Assets } from './assets';
import { refusalOf } from './guards';
import { send, textReply } from './reply';
import { pathOf, replyTo, streamPath } from './routes';

export interface ServerOptions {
  feed: Feed;
  assets: Assets;
  host: string;
  port: number;
  /** For faults of whyz's own, which cost one answer and not the server. */
  onError: (error: unknown) => void;
}

export interface RunningServer {
  url: string;
  close(): Promise<void>;
}

/** Serves the feed. Rejects with Node's own error when it cannot listen. */
export async function startServer({
  feed,
  assets,
  host,
  port,
  onError,
}: ServerOptions): Promise<RunningServer> {
  const server = createServer();
  await once(server.listen(port, host), 'listening');

  const stream = new StreamServer(feed, onError);
  const site = { feed, assets, metrics: createMetrics(feed, () => stream.viewers) };
  server.on('error', onError);
  server.on('request', (request, response) => {
    replyTo(request, site).then(
      (reply) => send(response, reply),
      (error: unknown) => {
        onError(error);
        send(response, textReply(500, 'whyz could not answer. Its own output says why.'));
      },
    );
  });
  server.on('upgrade', (request, socket, head) => {
    if (refusalOf(request.headers)) refuseUpgrade(socket, 403);
    else if (pathOf(request) !== streamPath) refuseUpgrade(socket, 404);
    else stream.accept(request, socket, head);
  });

  const address = server.address() as AddressInfo;
  return {
    url: `http://${address.family === 'IPv6' ? `[${address.address}]` : address.address}:${address.port}`,
    async close(): Promise<void> {
      stream.close();
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

function refuseUpgrade(socket: Duplex, status: number): void {
  socket.on('error', () => socket.destroy());
  socket.end(
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`,
    () => socket.destroy(),
  );
}
