import { Refusal } from './refusal';

/** Runs a few tasks at a time, and refuses more once the line is full. */
export class Lane {
  private running = 0;
  private readonly line: (() => void)[] = [];

  constructor(private readonly size: { atOnce: number; waiting: number }) {}

  async run<Result>(task: () => Promise<Result>): Promise<Result> {
    if (this.running < this.size.atOnce) this.running++;
    else if (this.line.length < this.size.waiting) await new Promise<void>((go) => this.line.push(go));
    else throw new Refusal(429, 'Too many checks are waiting for the API server. Try again shortly.');
    try {
      return await task();
    } finally {
      const next = this.line.shift();
      if (next) next();
      else this.running--;
    }
  }
}
