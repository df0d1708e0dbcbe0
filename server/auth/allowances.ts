import { TokenBucket, type Rate } from '../system/token-bucket';
import { ExpiringMap } from './expiring-map';

const maxClients = 10_000;

/** A token bucket for each client. */
export class Allowances {
  private readonly clients: ExpiringMap<TokenBucket>;

  constructor(private readonly rate: Rate) {
    this.clients = new ExpiringMap((rate.burst / rate.perSecond) * 1000, maxClients);
  }

  of(client: string): TokenBucket {
    const allowance = this.clients.get(client) ?? new TokenBucket(this.rate);
    this.clients.set(client, allowance);
    return allowance;
  }
}
