/** Shares each result, failures included, for a while after it was asked for. */
export class Cache<Value> {
  private readonly entries = new Map<string, { value: Promise<Value>; at: number }>();

  constructor(private readonly lifeMs: number) {}

  get(key: string, load: () => Promise<Value>): Promise<Value> {
    const now = Date.now();
    for (const [each, { at }] of this.entries) if (now - at >= this.lifeMs) this.entries.delete(each);
    const entry = this.entries.get(key) ?? { value: load(), at: now };
    this.entries.set(key, entry);
    return entry.value;
  }
}
