import { claimsOf } from '../system/token-claims';
import { Allowances } from './allowances';
import { expiringCache, remembered } from '../system/cache';
import { digestOf, type Identity } from './identity';
import { reviewLimit } from './review-limit';
import { FAILED_SIGN_INS, REMEMBERED, REVIEWS, SESSIONS, TRUST_MS } from './limits';
import { Refusal } from './refusal';
import type { Reviews } from './reviews';

/** Says whose a bearer token is. Only a token that was never good counts against its client. */
export class Tokens {
  private readonly answers = expiringCache<Promise<Identity>>(TRUST_MS.token, REMEMBERED.tokens);
  private readonly owners = expiringCache<string>(SESSIONS.lifeMs, REMEMBERED.tokens);
  private readonly vouched = expiringCache<true>(SESSIONS.lifeMs, REMEMBERED.tokens);
  private readonly failures = new Allowances(FAILED_SIGN_INS);
  private readonly newTokens = reviewLimit(REVIEWS.newTokens);
  private readonly knownTokens = reviewLimit(REVIEWS.knownTokens);

  constructor(private readonly reviews: Reviews) {}

  /** Whose it was when last reviewed. Good for counting requests, not for letting anyone in. */
  lastOwnerOf(token: string): string | undefined {
    return this.owners.get(digestOf(token));
  }

  /** A session's token was good before a restart too. That counts once, so a refusal still ends its credit. */
  vouchFor(token: string, user: string): void {
    const key = digestOf(token);
    if (this.vouched.get(key)) return;
    this.vouched.set(key, true);
    this.owners.set(key, user);
  }

  async identify(token: string, address: string): Promise<Identity> {
    if (!/^[!-~]+$/.test(token) || hasExpired(token)) throw badToken();
    const key = digestOf(token);
    return remembered(this.answers, key, async () => {
      const isKnown = this.owners.get(key) !== undefined;
      const identity = await (isKnown
        ? this.knownTokens(() => this.reviews.whoIs(token))
        : this.reviewNew(token, address));
      if (!identity) {
        this.owners.delete(key);
        throw badToken();
      }
      this.owners.set(key, identity.user);
      return identity;
    });
  }

  private async reviewNew(token: string, address: string): Promise<Identity | null> {
    // Taken first, or a burst would pass before its first failure was counted.
    const allowance = this.failures.of(address);
    if (!allowance.take()) throw new Refusal(429, 'Too many failed sign-ins. Try again shortly.');
    let isBad = false;
    try {
      const identity = await this.newTokens(() => this.reviews.whoIs(token));
      isBad = identity === null;
      return identity;
    } finally {
      if (!isBad) allowance.giveBack();
    }
  }
}

function badToken(): Refusal {
  return new Refusal(401, 'The token is not valid, or it has expired.');
}

/** The API server takes a service account's token for a minute past its end. The claim can only refuse. */
function hasExpired(token: string): boolean {
  return (claimsOf(token).exp ?? Infinity) * 1000 <= Date.now();
}
