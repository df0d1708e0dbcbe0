import type { OutgoingHttpHeaders } from 'node:http2';
import type { ConnectionOptions } from 'node:tls';
import type { ApiResponse } from './contracts';
import { Http2Session, TryAgain } from './http2-session';

const MOST_TRIES = 3;

/** As few connections as the server's limit on streams allows, which is nearly always one. */
export class Http2Pool {
  private sessions: Http2Session[] = [];
  private isSpoken = true;

  constructor(
    private readonly server: URL,
    private readonly options: ConnectionOptions,
  ) {}

  /** Null if the server does not speak HTTP/2. */
  async get(headers: OutgoingHttpHeaders, signal: AbortSignal): Promise<ApiResponse | null> {
    for (let tries = 1; this.isSpoken; tries++) {
      try {
        const response = await this.withRoom().get(headers, signal);
        if (response) return response;
        this.isSpoken = false;
      } catch (error) {
        if (!(error instanceof TryAgain)) throw error;
        if (tries === MOST_TRIES) throw error.cause;
      }
    }
    return null;
  }

  /** Later requests go over a new connection, since these may be dead. */
  retireAll(): void {
    for (const session of this.sessions.splice(0)) session.retire();
  }

  private withRoom(): Http2Session {
    this.sessions = this.sessions.filter(({ isRetired }) => !isRetired);
    const session =
      this.sessions.find(({ hasRoom }) => hasRoom) ?? new Http2Session(this.server, this.options);
    if (!this.sessions.includes(session)) this.sessions.push(session);
    return session;
  }
}
