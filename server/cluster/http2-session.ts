import { once } from 'node:events';
import {
  connect as connectHttp2,
  constants,
  type ClientHttp2Session,
  type ClientHttp2Stream,
  type OutgoingHttpHeaders,
  type Settings,
} from 'node:http2';
import { isIP } from 'node:net';
import { PassThrough } from 'node:stream';
import { connect as connectTls, type ConnectionOptions, type TLSSocket } from 'node:tls';
import { onAbort, unlessAborted } from '../system/deadline';
import type { ApiResponse } from './contracts';

/** A connection that has said nothing through two pings is dead. One that nothing uses is closed after five. */
export const PING_MS = 10_000;
const PINGS = { untilDead: 2, untilIdle: 5 };
/** Until the server has said how many it takes. */
const FEWEST_STREAMS = 100;
/** The default of 64 KiB would hold a list to that much in each round trip. */
const WINDOW_BYTES = { stream: 2 * 2 ** 20, connection: 16 * 2 ** 20 };
/** In MB. Past its default of 10, Node refuses new streams. */
const MAX_SESSION_MEMORY = 512;

function failure(code: string): Error {
  return Object.assign(new Error(code), { code });
}

/** The request never reached a handler, or died with a connection that had been in use. */
export class TryAgain extends Error {}

/** One connection to the API server, which carries many requests at once. */
export class Http2Session {
  /** It takes no more requests, and closes after its last. */
  isRetired = false;
  private streams = 0;
  private mostStreams = FEWEST_STREAMS;
  private hasAnswered = false;
  private silentPings = 0;
  private idlePings = 0;
  private error: Error | null = null;
  private session: ClientHttp2Session | null = null;
  private readonly socket: TLSSocket;
  /** Null for a server that speaks only HTTP/1.1. */
  private readonly ready: Promise<ClientHttp2Session | null>;
  private readonly timer: NodeJS.Timeout;

  constructor(server: URL, options: ConnectionOptions) {
    const host = server.hostname.replace(/^\[|\]$/g, '');
    const servername = options.servername ?? (isIP(host) ? undefined : host);
    const port = Number(server.port || 443);
    this.socket = connectTls({ ...options, host, port, servername, ALPNProtocols: ['h2', 'http/1.1'] });
    this.socket.on('error', (error: Error) => this.end(error));
    this.ready = once(this.socket, 'secureConnect').then(() => this.begin(server));
    // Each request reports a failure to connect.
    this.ready.catch(() => undefined);
    this.timer = setInterval(() => this.ping(), PING_MS).unref();
  }

  get hasRoom(): boolean {
    return !this.isRetired && this.streams < this.mostStreams;
  }

  retire(): void {
    this.isRetired = true;
    if (this.streams === 0) this.end(failure('ECONNRESET'));
  }

  /** Null if the server does not speak HTTP/2. An abort, before or after the headers, resets the stream. */
  async get(headers: OutgoingHttpHeaders, signal: AbortSignal): Promise<ApiResponse | null> {
    this.count(1);
    const session = await unlessAborted(this.ready, signal).catch((error: unknown) => {
      this.count(-1);
      throw error;
    });
    if (session && !session.closed && !session.destroyed) return this.send(session, headers, signal);
    this.isRetired = true;
    this.count(-1);
    if (session) throw new TryAgain('', { cause: this.error ?? failure('ECONNRESET') });
    return null;
  }

  private send(
    session: ClientHttp2Session,
    headers: OutgoingHttpHeaders,
    signal: AbortSignal,
  ): Promise<ApiResponse> {
    return new Promise((resolve, reject) => {
      const wasInUse = this.hasAnswered;
      const stream = this.open(session, headers);
      const body = new PassThrough();
      let hasEnded = false;
      const fail = (error: Error): void => {
        const isRefused = stream.rstCode === constants.NGHTTP2_REFUSED_STREAM;
        const mayRetry = !signal.aborted && (isRefused || (wasInUse && this.isRetired));
        reject(mayRetry ? new TryAgain('', { cause: error }) : error);
        if (!hasEnded) body.destroy(error);
      };
      const unlink = onAbort(signal, () => fail(signal.reason as Error));
      // Before the headers, nobody listens yet.
      body.on('error', () => undefined);
      body.on('close', () => {
        stream.close(constants.NGHTTP2_CANCEL);
        // It is not let go of while it holds anything.
        stream.unpipe(body).resume();
      });
      stream.on('response', (answer) => {
        this.hasAnswered = true;
        this.silentPings = 0;
        stream.on('data', () => (this.silentPings = 0)).pipe(body, { end: false });
        resolve(Object.assign(body, { statusCode: answer[':status'], headers: answer }));
      });
      // A stream that is reset, or loses its connection, ends too, and must not pass for a whole answer.
      stream.on('end', () => {
        hasEnded = !stream.rstCode;
        if (hasEnded) body.end();
      });
      stream.on('error', () => undefined);
      stream.on('close', () => {
        unlink();
        if (session.closed || session.destroyed) this.isRetired = true;
        fail(this.error ?? failure('ECONNRESET'));
        this.count(-1);
      });
    });
  }

  private open(session: ClientHttp2Session, headers: OutgoingHttpHeaders): ClientHttp2Stream {
    try {
      return session.request(headers);
    } catch (error) {
      this.count(-1);
      throw error;
    }
  }

  private begin(server: URL): ClientHttp2Session | null {
    if (this.socket.alpnProtocol !== 'h2') return null;
    const session = connectHttp2(server.origin, {
      createConnection: () => this.socket,
      maxSessionMemory: MAX_SESSION_MEMORY,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES.stream },
    });
    session.on('connect', () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES.connection));
    session.on('remoteSettings', ({ maxConcurrentStreams = FEWEST_STREAMS }: Settings) => {
      this.mostStreams = Math.max(1, maxConcurrentStreams);
    });
    session.on('goaway', () => this.retire());
    session.on('error', (error: Error) => this.end(error));
    session.on('close', () => this.end(failure('ECONNRESET')));
    return (this.session = session);
  }

  /** An idle connection does not keep the process alive. */
  private count(change: 1 | -1): void {
    this.streams += change;
    this.idlePings = 0;
    if (this.streams > 0) this.socket.ref();
    else if (this.isRetired) this.end(failure('ECONNRESET'));
    else this.socket.unref();
  }

  /** Without pings, a quiet watch whose peer has vanished would stay open for ever. */
  private ping(): void {
    if (this.silentPings++ >= PINGS.untilDead) return this.end(failure('ETIMEDOUT'));
    if (this.streams === 0 && ++this.idlePings >= PINGS.untilIdle) return this.retire();
    // One that the server is closing cannot ping, so it ends once it is quiet, and its watches move on.
    const { session } = this;
    if (session && !session.closed && !session.destroyed)
      session.ping((error) => error ?? (this.silentPings = 0));
  }

  private end(error: Error): void {
    if (this.error) return;
    this.error = error;
    this.isRetired = true;
    clearInterval(this.timer);
    this.session?.destroy(error);
    this.socket.destroy(this.session ? undefined : error);
  }
}
