import { ExpiringMap } from './expiring-map';

export interface Rate {
  burst: number;
  perSecond: number;
}

/** A token bucket. */
export class Allowance {
  private left: number;
  private countedAt = performance.now();

  constructor(private readonly rate: Rate) {
    this.left = rate.burst;
  }

  /** False when nothing is left. */
  take(): boolean {
    const now = performance.now();
    this.left = Math.min(this.rate.burst, this.left + ((now - this.countedAt) / 1000) * this.rate.perSecond);
    this.countedAt = now;
    if (this.left < 1) return false;
    this.left--;
    return true;
  }

  giveBack(): void {
    this.left++;
  }
}

const maxClients = 10_000;

/** One for each client. */
export class Allowances {
  private readonly clients: ExpiringMap<Allowance>;

  constructor(private readonly rate: Rate) {
    this.clients = new ExpiringMap((rate.burst / rate.perSecond) * 1000, maxClients);
  }

  of(client: string): Allowance {
    const allowance = this.clients.get(client) ?? new Allowance(this.rate);
    this.clients.set(client, allowance);
    return allowance;
  }
}
