import type { Rights } from '../../lib/view/rights';
import type { Feed } from '../feed/feed';
import { restrictFeed } from '../feed/restricted-feed';

/** Gives equal rights the same feed for as long as anyone holds it, so that they share its work. */
export class SharedFeeds {
  private readonly feeds = new Map<string, WeakRef<Feed>>();

  constructor(private readonly whole: Feed) {}

  feedFor(rights: Rights): Feed {
    const key = JSON.stringify([rights.everywhere, [...rights.namespaces].sort()]);
    const shared = this.feeds.get(key)?.deref();
    if (shared) return shared;
    for (const [other, feed] of this.feeds) if (!feed.deref()) this.feeds.delete(other);
    const feed = restrictFeed(this.whole, rights);
    this.feeds.set(key, new WeakRef(feed));
    return feed;
  }
}
