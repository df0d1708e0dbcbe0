import { readFile } from 'node:fs/promises';
import { expiringCache, remembered } from '../system/cache';
import { digestOf, type Identity } from './identity';
import { TRUST_MS } from './limits';
import type { Reviews } from './reviews';

/**
 * Whoever owns the token in `--metrics-token-file`, which watched pods are shown. Comparing tokens
 * would not do: one stays valid after it is rotated out, and a JWT can be spelt in several ways.
 */
export class MetricsAccount {
  private readonly users = new Set<string>();
  private readonly owner = expiringCache<Promise<Identity | null>>(TRUST_MS.token, 1);
  private token = '';

  constructor(
    private readonly file: string,
    private readonly reviews: Reviews,
  ) {}

  async is({ user }: Identity): Promise<boolean> {
    // While the file is being replaced, its last token stands in.
    const text = await readFile(this.file, 'utf8').catch(() => '');
    const token = (this.token = text.trim() || this.token);
    const owner = token && (await remembered(this.owner, digestOf(token), () => this.reviews.whoIs(token)));
    if (owner) this.users.add(owner.user);
    return this.users.has(user);
  }
}
