import type { IncomingMessage } from 'node:http';
import type { Rights } from '../../lib/view/rights';
import type { AuthMode } from '../../lib/view/session';
import { isMarkedForPods } from '../system/token-claims';
import { Authorizer } from './authorizer';
import type { Identity } from './identity';
import { MetricsAccount } from './metrics-account';
import { proxyIdentity, type ProxyHeaders } from './proxy-identity';
import { Refusal } from './refusal';
import type { Reviews } from './reviews';
import type { SessionFolder } from './session-folder';
import { Sessions } from './sessions';
import { Tokens } from './tokens';
import type { TrustedProxies } from './trusted-proxies';

export interface GateSettings {
  mode: Exclude<AuthMode, 'none'>;
  reviews: Reviews;
  proxies: TrustedProxies;
  headers: ProxyHeaders;
  basePath: string;
  /** Null behind a proxy, which keeps the sessions itself. */
  sessionFolder: SessionFolder | null;
  metricsTokenFile?: string;
}

/** Decides who is asking and what they may see. What it will not allow, it throws as a `Refusal`. */
export class Gate {
  readonly mode: GateSettings['mode'];
  private readonly tokens: Tokens;
  private readonly sessions: Sessions | null;
  private readonly authorizer: Authorizer;
  private readonly metricsAccount: MetricsAccount | null;

  constructor(private readonly settings: GateSettings) {
    this.mode = settings.mode;
    this.tokens = new Tokens(settings.reviews);
    this.sessions = settings.sessionFolder && new Sessions(settings.sessionFolder, settings.basePath);
    this.authorizer = new Authorizer(settings.reviews);
    const { metricsTokenFile, reviews } = settings;
    this.metricsAccount = metricsTokenFile ? new MetricsAccount(metricsTokenFile, reviews) : null;
  }

  /** A user who was let in before, found without a review. Only for counting requests. */
  async recognise(request: IncomingMessage): Promise<string | undefined> {
    const token = bearerOf(request);
    const proxied = this.proxied(request)?.user;
    if (proxied !== undefined) return proxied;
    return token === null
      ? (await this.sessions?.find(request.headers))?.user
      : this.tokens.lastOwnerOf(token);
  }

  /** May be asked again of the same request, for as long as its socket is open. */
  async identify(request: IncomingMessage): Promise<Identity> {
    if (this.mode === 'proxy') {
      const identity = this.proxied(request);
      if (identity) return identity;
      throw new Refusal(401, 'No trusted proxy has named an ordinary user for this request.');
    }
    const token = bearerOf(request);
    const session = token === null ? await this.sessions?.find(request.headers) : null;
    if (session) this.tokens.vouchFor(session.token, session.user);
    return this.identifyToken(token ?? session?.token, request);
  }

  rightsOf(identity: Identity, namespaces: string[]): Promise<Rights> {
    return this.authorizer.rightsOf(identity, namespaces);
  }

  /** Prometheus does not come through the proxy, so here a token will do in either mode. */
  async admitToMetrics(request: IncomingMessage): Promise<void> {
    const identity =
      this.mode === 'proxy'
        ? (this.proxied(request) ?? (await this.identifyToken(bearerOf(request), request)))
        : await this.identify(request);
    if (!(await this.authorizer.mayGetMetrics(identity)))
      throw new Refusal(403, 'This needs the right to get the non-resource URL /metrics.');
  }

  /** Trades the request's bearer token for a cookie. */
  async signIn(request: IncomingMessage): Promise<{ user: string; cookie?: string }> {
    const token = bearerOf(request) ?? '';
    const { user } = await this.identifyToken(token, request);
    return { user, cookie: await this.sessions?.start({ token, user }, request.headers) };
  }

  /** Returns the cookie that clears the browser's. */
  async signOut(request: IncomingMessage): Promise<string | undefined> {
    return this.sessions?.end(request.headers);
  }

  private async identifyToken(token: string | null | undefined, request: IncomingMessage): Promise<Identity> {
    if (!token) throw new Refusal(401, 'Sign in, or send a token as "Authorization: Bearer TOKEN".');
    const identity = await this.tokens.identify(token, this.settings.proxies.clientAddressOf(request));
    if (isMarkedForPods(token) || (await this.metricsAccount?.is(identity)))
      throw new Refusal(
        401,
        "whyz shows this account's token to pods, so it does not accept it. Use another.",
      );
    return identity;
  }

  private proxied(request: IncomingMessage): Identity | null {
    const { proxies, headers } = this.settings;
    if (this.mode !== 'proxy' || !proxies.sent(request)) return null;
    return proxyIdentity(request.headersDistinct, headers);
  }
}

/** Another scheme is not for whyz: an ingress may have its own basic authentication. */
export function bearerOf({ headers: { authorization = '' } }: IncomingMessage): string | null {
  return /^bearer( |$)/i.test(authorization) ? authorization.slice('bearer'.length).trim() : null;
}
