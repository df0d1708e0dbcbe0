import type { LRUCache } from 'lru-cache';
import { TokenBucket, type Rate } from '../system/token-bucket';
import { expiringCache } from '../system/cache';

const maxClients = 10_000;

/** A token bucket for each client. */
export class Allowances {
  private readonly clients: LRUCache<string, TokenBucket>;

  constructor(private readonly rate: Rate) {
    this.clients = expiringCache((rate.burst / rate.perSecond) * 1000, maxClients);
  }

  of(client: string): TokenBucket {
    const allowance = this.clients.get(client) ?? new TokenBucket(this.rate);
    this.clients.set(client, allowance);
    return allowance;
  }
}
