import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Feed } from '../feed/feed';
import { Audience } from './audience';
import { maxClientMessageBytes, parseClientMessage } from './client-message';
import { maxBufferedBytes } from './viewer';

const batchIntervalMs = 100;
const pingIntervalMs = 30_000;
const policyViolation = 1008;

/** The sockets and timers of `/api/stream`. */
export class StreamServer {
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: maxClientMessageBytes,
    autoPong: false,
  });
  private readonly audience: Audience;
  private readonly timer = setInterval(() => this.sendBatch(), batchIntervalMs).unref();

  constructor(feed: Feed, onError: (error: unknown) => void) {
    this.audience = new Audience(feed, onError);
  }

  get viewers(): number {
    return this.audience.size;
  }

  /** Takes over an upgrade request that has passed the guards. */
  accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.sockets.handleUpgrade(request, socket, head, (webSocket) => this.serve(webSocket));
  }

  close(): void {
    clearInterval(this.timer);
    for (const socket of this.sockets.clients) socket.terminate();
    this.sockets.close();
  }

  private sendBatch(): void {
    this.audience.sendBatch(performance.now());
  }

  private serve(socket: WebSocket): void {
    const viewer = this.audience.join(socket);
    socket.on('close', () => this.audience.leave(viewer));
    // ws closes the socket itself, with the fitting code.
    socket.on('error', () => undefined);
    socket.on('message', (data, isBinary) => {
      const message = !isBinary && Buffer.isBuffer(data) ? parseClientMessage(data.toString()) : null;
      if (message) viewer.handle(message);
      else socket.close(policyViolation, 'Expected an "open", "close" or "playback" message.');
    });
    // Pongs would pile up for a client that sends but does not read, so they obey the same limit.
    socket.on('ping', (data) => {
      if (socket.bufferedAmount <= maxBufferedBytes) socket.pong(data);
    });
    dropWhenSilent(socket);
    this.sendBatch();
  }
}

function dropWhenSilent(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, pingIntervalMs).unref();
  socket.on('pong', () => (answered = true));
  socket.on('close', () => clearInterval(timer));
}
