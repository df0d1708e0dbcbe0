import type { Method, Queries, Response } from './queries';
import { startThread, type Thread } from './start-thread';

type Result<Name extends Method> = Awaited<ReturnType<Queries[Name]>>;

/** One thread that answers queries, from its start to its end. */
export class QueryThread {
  readonly ended: Promise<void>;
  hasEnded = false;
  private readonly thread: Thread = startThread();
  private readonly waiting = new Map<number, (response: Response) => void>();
  private lastId = 0;

  constructor() {
    let error = 'its thread has ended';
    this.thread.on('message', (response: Response) => this.waiting.get(response.id)?.(response));
    this.thread.on('error', ({ message }: Error) => (error = message));
    this.ended = new Promise((resolve) =>
      this.thread.on('exit', () => {
        this.hasEnded = true;
        for (const [id, settle] of this.waiting) settle({ id, error });
        resolve();
      }),
    );
  }

  get isBusy(): boolean {
    return this.waiting.size > 0;
  }

  ask<Name extends Method>(method: Name, ...args: Parameters<Queries[Name]>): Promise<Result<Name>> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      if (this.hasEnded) return reject(new Error('its thread has ended'));
      this.waiting.set(id, (response) => {
        this.waiting.delete(id);
        if ('error' in response) reject(new Error(response.error));
        else resolve(response.result as Result<Name>);
      });
      this.thread.postMessage({ id, method, args });
    });
  }

  /** The pieces of the long answer under this number. */
  async *pieces<Piece>(stream: number): AsyncGenerator<Piece> {
    try {
      for (let piece; (piece = await this.ask('take', stream)) !== undefined;) yield piece as Piece;
    } finally {
      this.ask('leave', stream).catch(() => undefined);
    }
  }

  stop(): Promise<void> {
    this.ask('stop').catch(() => undefined);
    return this.ended;
  }
}
