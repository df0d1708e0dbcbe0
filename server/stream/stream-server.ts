import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { closeCodes } from '../../lib/stream/messages';
import type { Feed } from '../feed/feed';
import { TokenBucket } from '../system/token-bucket';
import { Audience } from './audience';
import { clientMessageRate, maxClientMessageBytes, parseClientMessage } from './client-message';
import { recheckUntilRefused, type Ticket } from './recheck';
import { Rest } from './rest';
import { maxBufferedBytes } from './viewer';

const longBatchMs = 10;
const pingIntervalMs = 30_000;
/** How long a client has to answer a close. */
const closingMs = 2000;
const goingAway = 1001;

/** The sockets and timers of `/api/stream`. */
export class StreamServer {
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: maxClientMessageBytes,
    autoPong: false,
  });
  private readonly audience: Audience;
  private timer: NodeJS.Timeout | undefined;
  private readonly rest = new Rest();

  constructor(
    feed: Feed,
    private readonly onError: (error: unknown) => void,
  ) {
    this.audience = new Audience(feed, onError);
  }

  get viewers(): number {
    return this.audience.size;
  }

  /** Takes over an upgrade request that has passed the guards. */
  accept(request: IncomingMessage, socket: Duplex, head: Buffer, ticket: Ticket): void {
    this.sockets.handleUpgrade(request, socket, head, (webSocket) => this.serve(webSocket, ticket));
  }

  close(): void {
    clearTimeout(this.timer);
    for (const socket of this.sockets.clients) {
      socket.close(goingAway, 'whyz is stopping.');
      setTimeout(() => socket.terminate(), closingMs).unref();
    }
    this.sockets.close();
  }

  private sendBatch(): void {
    clearTimeout(this.timer);
    if (this.audience.size === 0) return;
    const startedAt = performance.now();
    const listOnly = this.audience.sendBatch(startedAt, () => performance.now() - startedAt > longBatchMs);
    const restMs = this.rest.after(performance.now() - startedAt, listOnly);
    this.timer = setTimeout(() => this.sendBatch(), restMs).unref();
  }

  private serve(socket: WebSocket, ticket: Ticket): void {
    const viewer = this.audience.join(socket, ticket.feed);
    const closed = new AbortController();
    closed.signal.addEventListener('abort', () => this.audience.leave(viewer));
    const end = (code: number, reason: string): void => {
      if (closed.signal.aborted) return;
      closed.abort();
      socket.close(code, reason);
      setTimeout(() => socket.terminate(), closingMs).unref();
    };
    const allowance = new TokenBucket(clientMessageRate);
    const admitsFrame = (): boolean => {
      if (!allowance.take()) end(closeCodes.badMessage, 'Too many messages.');
      return !closed.signal.aborted;
    };

    socket.on('close', () => closed.abort());
    // ws closes the socket itself, with the fitting code.
    socket.on('error', () => undefined);
    socket.on('message', (data, isBinary) => {
      if (!admitsFrame()) return;
      const message = !isBinary && Buffer.isBuffer(data) ? parseClientMessage(data.toString()) : null;
      if (message) this.audience.handle(viewer, message);
      else end(closeCodes.badMessage, 'Expected an "open", "close", "playback" or "accept-patches" message.');
    });
    // Pongs would pile up for a client that sends but does not read, so they obey the same limit.
    socket.on('ping', (data) => {
      if (admitsFrame() && socket.bufferedAmount <= maxBufferedBytes) socket.pong(data);
    });
    socket.on('pong', admitsFrame);
    dropWhenSilent(socket);
    recheckUntilRefused(ticket, (feed) => this.audience.move(viewer, feed), closed.signal).then(
      (ending) => ending && end(ending.code, ending.reason),
      (error: unknown) => {
        this.onError(error);
        end(closeCodes.fault, 'whyz could not check your rights.');
      },
    );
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
