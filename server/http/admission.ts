import type { IncomingMessage } from 'node:http';
import { accessTo } from '../../lib/view/rights';
import { Allowances } from '../auth/allowances';
import type { Gate } from '../auth/gate';
import { Refusal } from '../auth/refusal';
import { SharedFeeds } from '../auth/shared-feeds';
import type { TrustedProxies } from '../auth/trusted-proxies';
import type { Feed } from '../feed/feed';
import { namespacesIn } from '../feed/restricted-feed';
import { REQUESTS } from './limits';

export interface Admitted {
  /** Null when there is no sign-in. */
  user: string | null;
  /** Only what they may see. */
  feed: Feed;
}

/** The one way from a request to the cluster's data. */
export class Admission {
  private readonly feeds: SharedFeeds;
  private readonly requests = new Allowances(REQUESTS);

  constructor(
    private readonly whole: Feed,
    private readonly gate: Gate | undefined,
    private readonly proxies: TrustedProxies,
  ) {
    this.feeds = new SharedFeeds(whole);
  }

  /** A user is counted apart from their address, which behind an ingress is everyone's. */
  async count(request: IncomingMessage): Promise<void> {
    const user = await this.gate?.recognise(request);
    const client = user === undefined ? this.proxies.clientAddressOf(request) : `user ${user}`;
    if (!this.requests.of(client).take()) throw new Refusal(429, 'Too many requests. Try again shortly.');
  }

  /** A request about one controller is judged by the namespace in its key, whether or not it exists. */
  async admit(request: IncomingMessage, key: string | null = null): Promise<Admitted> {
    if (!this.gate) return { user: null, feed: this.whole };
    const identity = await this.gate.identify(request);
    const named = /^[a-z0-9-]{1,63}(?=\/)/.exec(key ?? '')?.[0] ?? null;
    const namespaces = [...namespacesIn(this.whole), ...(named === null ? [] : [named])];
    const rights = await this.gate.rightsOf(identity, namespaces);
    if (key !== null && accessTo(rights, named) === 'nothing')
      throw new Refusal(403, 'This needs the right to list pods in that namespace.');
    return { user: identity.user, feed: this.feeds.feedFor(rights) };
  }
}
