export interface Credential {
  /** The value of the Authorization header. */
  authorization?: string;
  /** A client certificate and its key, in base64. */
  certData?: string;
  keyData?: string;
  expiresAt: number;
}

/** Keeps a failing or rejected plugin from running once for each request. */
const MIN_RELOAD_INTERVAL_MS = 5000;

/** Loads a credential once for everyone who asks, and again when it expires or is rejected. */
export class CredentialCache {
  private loading: Promise<Credential> | null = null;
  private current: Credential | null = null;
  private reloadAt = 0;
  private lastRejectedAt = -Infinity;

  constructor(private readonly load: () => Promise<Credential>) {}

  get(): Promise<Credential> {
    if (!this.loading || Date.now() >= this.reloadAt) this.loading = this.reload();
    return this.loading;
  }

  /** After a 401. True when `get` may now give another credential. */
  reject(credential: Credential): boolean {
    if (credential !== this.current) return true;
    if (Date.now() - this.lastRejectedAt < MIN_RELOAD_INTERVAL_MS) return false;
    this.lastRejectedAt = Date.now();
    this.loading = null;
    this.current = null;
    return true;
  }

  private async reload(): Promise<Credential> {
    this.current = null;
    this.reloadAt = Infinity;
    try {
      this.current = await this.load();
      return this.current;
    } finally {
      this.reloadAt = Math.max(this.current?.expiresAt ?? 0, Date.now() + MIN_RELOAD_INTERVAL_MS);
    }
  }
}
