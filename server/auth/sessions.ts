import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';
import { SESSIONS } from './limits';
import { keyBytes, seal, unseal } from './seal';
import type { SessionFolder } from './session-folder';

const sessionShape = z.object({ token: z.string(), user: z.string() });
const cookieShape = z.object({ file: z.string(), fileKey: z.string() });
type Session = z.infer<typeof sessionShape>;

/** A file is named `END.OWNER.ID`, so that the limits are kept without opening any. */
const isOver = (file: string): boolean => Number.parseInt(file) <= Date.now();
const ownerOf = (file: string): string | undefined => file.split('.')[1];

/**
 * A sealed cookie names a session's file and holds the only key to it. So neither the disk nor the cookie
 * gives the token away, and a token with many groups need not fit in a cookie.
 */
export class Sessions {
  constructor(
    private readonly folder: SessionFolder,
    private readonly basePath: string,
  ) {}

  /** Returns the value for Set-Cookie. */
  async start(session: Session, headers: IncomingHttpHeaders): Promise<string> {
    await this.end(headers);
    const [owner, fileKey] = [this.tagOf(session.user), randomBytes(keyBytes)];
    const sealed = await seal(session, fileKey);
    const file = `${Date.now() + SESSIONS.lifeMs}.${owner}.${randomUUID()}`;
    this.makeRoomFor(owner);
    this.folder.write(file, sealed);
    const value = await seal({ file, fileKey: fileKey.toString('base64') }, this.folder.key);
    return this.cookie(value, SESSIONS.lifeMs, headers);
  }

  async find(headers: IncomingHttpHeaders): Promise<Session | null> {
    const cookie = await this.cookieIn(headers);
    const sealed = cookie && !isOver(cookie.file) ? this.folder.read(cookie.file) : null;
    return cookie && sealed ? unseal(sealed, Buffer.from(cookie.fileKey, 'base64'), sessionShape) : null;
  }

  /** Returns the value for Set-Cookie. */
  async end(headers: IncomingHttpHeaders): Promise<string> {
    const cookie = await this.cookieIn(headers);
    if (cookie) this.folder.remove(cookie.file);
    return this.cookie('', 0, headers);
  }

  private makeRoomFor(owner: string): void {
    const files = this.folder.names().filter(ownerOf).sort();
    const own = files.filter((file) => ownerOf(file) === owner);
    const ended = new Set([...files.filter(isOver), ...own.slice(0, 1 - SESSIONS.perUser)]);
    const crowdedOut = files.filter((file) => !ended.has(file)).slice(0, 1 - SESSIONS.inAll);
    for (const file of [...ended, ...crowdedOut]) this.folder.remove(file);
  }

  private tagOf(text: string): string {
    return createHmac('sha256', this.folder.key).update(text).digest('hex').slice(0, 16);
  }

  /** A browser shares cookies between the ports of a host, so each whyz there needs a name of its own. */
  private cookieName({ host = '' }: IncomingHttpHeaders): string {
    return `whyz_session_${this.tagOf(`cookie ${host}${this.basePath}`)}`;
  }

  private async cookieIn(headers: IncomingHttpHeaders): Promise<z.infer<typeof cookieShape> | null> {
    const value = new RegExp(`(?:^|;) *${this.cookieName(headers)}=([^;]+)`).exec(headers.cookie ?? '')?.[1];
    return value === undefined ? null : unseal(value, this.folder.key, cookieShape);
  }

  private cookie(value: string, lifeMs: number, headers: IncomingHttpHeaders): string {
    const isHttps = [headers.origin, headers['x-forwarded-proto']].some((it) => /^https/i.test(String(it)));
    const scope = `Path=${this.basePath || '/'}; Max-Age=${lifeMs / 1000}`;
    return `${this.cookieName(headers)}=${value}; ${scope}; HttpOnly; SameSite=Strict${isHttps ? '; Secure' : ''}`;
  }
}
