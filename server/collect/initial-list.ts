import { onAbort } from '../system/deadline';
import { INITIAL_LIST_PATIENCE_MS } from './limits';

/** Ends one piece of awaited work. Further calls do nothing. */
export type Release = () => void;

/** Notices the moment when the first picture of the cluster is complete. */
export class InitialList {
  finished = false;
  private readonly awaited = { list: 0, look: 0 };
  /** By namespace, with null for what is of the whole cluster. */
  private readonly awaitedIn = new Map<string | null, number>();
  private readonly lastCalls = new Map<() => void, string>();
  private readonly examinedListeners = new Set<(namespace: string) => void>();
  private check: NodeJS.Immediate | undefined;
  private patience: NodeJS.Timeout | undefined;

  constructor(
    private readonly onComplete: () => void,
    signal: AbortSignal,
  ) {
    onAbort(signal, () => this.finish());
  }

  /** A `list` is awaited however long it takes; a `look` only for a while after the lists are in. */
  expect(kind: 'list' | 'look', signal: AbortSignal, namespace: string | null = null): Release {
    if (this.finished || signal.aborted) return () => {};
    this.awaited[kind]++;
    this.awaitedIn.set(namespace, (this.awaitedIn.get(namespace) ?? 0) + 1);
    let released = false;
    const release = (): void => {
      if (released) return;
      released = true;
      forget();
      this.awaited[kind]--;
      this.awaitedIn.set(namespace, (this.awaitedIn.get(namespace) ?? 0) - 1);
      // Deferred, because finished work often starts more.
      if (!this.finished) this.check ??= setImmediate(() => this.review());
    };
    const forget = onAbort(signal, release);
    return release;
  }

  /** Called whenever nothing is awaited any more in the namespace, for work that its picture gives rise to. */
  beforeComplete(namespace: string, lastCall: () => void, signal: AbortSignal): void {
    if (this.finished) return;
    this.lastCalls.set(lastCall, namespace);
    onAbort(signal, () => this.lastCalls.delete(lastCall));
  }

  /** Tells of each namespace for which nothing is awaited any more, long before the others may be. */
  onExamined(listener: (namespace: string) => void, signal: AbortSignal): void {
    this.examinedListeners.add(listener);
    onAbort(signal, () => this.examinedListeners.delete(listener));
  }

  private review(): void {
    this.check = undefined;
    if (!this.awaitedIn.get(null)) this.reportExamined();
    if (this.awaited.list > 0) return;
    if (this.awaited.look === 0) for (const lastCall of this.lastCalls.keys()) lastCall();
    if (this.awaited.look === 0) this.complete();
    else this.patience ??= setTimeout(() => this.complete(), INITIAL_LIST_PATIENCE_MS);
  }

  private reportExamined(): void {
    for (const [namespace, count] of this.awaitedIn) {
      if (count > 0 || namespace === null) continue;
      for (const [lastCall, its] of this.lastCalls) if (its === namespace) lastCall();
      if (this.awaitedIn.get(namespace) || this.awaitedIn.get(null)) continue;
      this.awaitedIn.delete(namespace);
      for (const listener of this.examinedListeners) listener(namespace);
    }
  }

  private complete(): void {
    this.finish();
    this.onComplete();
  }

  private finish(): void {
    this.finished = true;
    this.lastCalls.clear();
    clearImmediate(this.check);
    clearTimeout(this.patience);
  }
}
