import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, reasonOf } from '../system/errors';
import { isDamage, lock, setAside } from './files';
import { Journal } from './journal';
import { QueryThread } from './query-thread';
import { DamagedDatabase, HistoryError } from './schema';
import { Store } from './store';
import { unlessAborted } from '../system/deadline';

/** A database that this process alone writes to. */
export class OpenDatabase {
  /** What was lost on the way, if anything. */
  loss: string | null = null;
  private opened: Store | null = null;
  private readonly unlock: () => void;

  /** Takes the lock. Throws `HistoryError`. */
  constructor(readonly path: string) {
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      this.unlock = lock(path);
    } catch (error) {
      throw this.explained(error);
    }
  }

  get store(): Store {
    return (this.opened ??= Store.forWriting(this.path));
  }

  /** Gives the stored history to `use`. A damaged one is set aside, and `use` gets an empty one instead. */
  async load<Result>(
    use: (stored: { journal: Journal; seenAt: number | null }) => Result | Promise<Result>,
    onUpgrade: () => void,
    signal: AbortSignal,
  ): Promise<Result> {
    const attempt = async (): Promise<Result> => {
      if (existsSync(this.damageMark)) throw new DamagedDatabase('an earlier whyz could not read it');
      if (this.store.isUnfiled) await this.upgrade(onUpgrade, signal);
      return use({ journal: new Journal(this.store), seenAt: this.store.seenAt() });
    };
    try {
      return await attempt().catch((error: unknown) => {
        if (!isDamage(error)) throw error;
        this.opened?.db.close();
        this.opened = null;
        this.loss = `The history database was damaged, and is set aside in ${setAside(this.path)}`;
        rmSync(this.damageMark, { force: true });
        return attempt();
      });
    } catch (error) {
      throw this.explained(error);
    }
  }

  /** Checking all of a large file would hold up every start, so damage is noted where it is met. */
  noteFailure(error: unknown): boolean {
    if (!isDamage(error)) return false;
    try {
      writeFileSync(this.damageMark, '', { mode: 0o600 });
    } catch {
      // The next whyz meets the damage itself.
    }
    return true;
  }

  close(): void {
    this.opened?.close();
    this.unlock();
  }

  private get damageMark(): string {
    return `${this.path}.damaged`;
  }

  private async upgrade(onUpgrade: () => void, signal: AbortSignal): Promise<void> {
    this.store.close();
    this.opened = null;
    onUpgrade();
    const thread = new QueryThread();
    try {
      const unreadable = await unlessAborted(thread.ask('upgrade', this.path), signal);
      if (unreadable > 0) this.loss = `${unreadable} of the rows in ${this.path} cannot be read`;
    } finally {
      await thread.stop();
    }
  }

  private explained(error: unknown): HistoryError {
    if (error instanceof HistoryError) return error;
    const reason = codeOf(error) === 'ENOTDIR' ? 'part of that path is a file' : reasonOf(error);
    return new HistoryError(`cannot write to ${dirname(this.path)}: ${reason}`);
  }
}
