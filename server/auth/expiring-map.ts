/** Forgets an entry when it is `lifeMs` old, and the oldest one when it is full. */
export class ExpiringMap<Value> {
  private readonly entries = new Map<string, { value: Value; endsAt: number }>();

  constructor(
    private readonly lifeMs: number,
    private readonly capacity: number,
  ) {}

  get(key: string): Value | undefined {
    this.prune();
    return this.entries.get(key)?.value;
  }

  set(key: string, value: Value): void {
    this.entries.delete(key);
    this.entries.set(key, { value, endsAt: performance.now() + this.lifeMs });
    this.prune();
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  /** Oldest first. */
  keysWhere(wanted: (value: Value) => boolean): string[] {
    return [...this.entries].filter(([, { value }]) => wanted(value)).map(([key]) => key);
  }

  private prune(): void {
    const now = performance.now();
    for (const [key, { endsAt }] of this.entries) {
      if (endsAt > now && this.entries.size <= this.capacity) return;
      this.entries.delete(key);
    }
  }
}

/** Asks once for everyone who wants the same answer. A failure is not remembered. */
export function remembered<Answer>(
  answers: ExpiringMap<Promise<Answer>>,
  key: string,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  const known = answers.get(key);
  if (known) return known;
  const answer = ask();
  answers.set(key, answer);
  answer.catch(() => answers.delete(key));
  return answer;
}
