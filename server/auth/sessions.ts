import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { ExpiringMap } from './expiring-map';
import { digestOf } from './identity';
import { SESSIONS } from './limits';

const cookieName = 'whyz_session';

interface Session {
  token: string;
  user: string;
}

/** A browser holds a random id. Its token stays in this process's memory, so signing out really ends it. */
export class Sessions {
  private readonly sessions = new ExpiringMap<Session>(SESSIONS.lifeMs, SESSIONS.inAll);

  constructor(private readonly basePath: string) {}

  /** Returns the value for Set-Cookie. */
  start(session: Session, headers: IncomingHttpHeaders): string {
    this.end(headers);
    const earlier = this.sessions.keysWhere(({ user }) => user === session.user);
    for (const key of earlier.slice(0, 1 - SESSIONS.perUser)) this.sessions.delete(key);
    const id = randomBytes(32).toString('base64url');
    this.sessions.set(digestOf(id), session);
    return this.cookie(id, SESSIONS.lifeMs, headers);
  }

  find(headers: IncomingHttpHeaders): Session | undefined {
    return keysIn(headers)
      .map((key) => this.sessions.get(key))
      .find(Boolean);
  }

  /** Returns the value for Set-Cookie. */
  end(headers: IncomingHttpHeaders): string {
    for (const key of keysIn(headers)) this.sessions.delete(key);
    return this.cookie('', 0, headers);
  }

  private cookie(id: string, lifeMs: number, headers: IncomingHttpHeaders): string {
    const isHttps = [headers.origin, headers['x-forwarded-proto']].some((it) => /^https/i.test(String(it)));
    const scope = `Path=${this.basePath || '/'}; Max-Age=${lifeMs / 1000}`;
    return `${cookieName}=${id}; ${scope}; HttpOnly; SameSite=Strict${isHttps ? '; Secure' : ''}`;
  }
}

/** There can be several, from instances under other paths of the same host. */
function keysIn({ cookie = '' }: IncomingHttpHeaders): string[] {
  return cookie
    .split(';')
    .map((pair) => pair.trim())
    .filter((pair) => pair.startsWith(`${cookieName}=`))
    .slice(0, 8)
    .map((pair) => digestOf(pair.slice(cookieName.length + 1)));
}
