import { onAbort, pause } from '../system/deadline';
import { FRESHNESS } from './limits';
import { childScope } from './scope';

/** Something that holds a connection to the API server open, which can die unnoticed. */
export interface Listener {
  /** Trades its connection for a new one. */
  reopen(): void;
  isOpen(): boolean;
  isCurrent(): boolean;
  /** The cluster is about to be called live again. */
  beforeLive?(): void;
  /** Whether it should have brought news of this object, and has brought none lately. */
  isQuietOn?(object: WatchedObject): boolean;
}

export interface WatchedObject {
  resource: string;
  namespace: string;
  name: string;
}

const RESYNC_POLL_MS = 100;

/** What the collectors know of their way to the API server. One dead connection casts doubt on all. */
export class ApiHealth {
  /** False from the start of an outage until the data has caught up again. */
  isUp = true;
  private readonly listeners = new Set<Listener>();
  private suspectedAt = -Infinity;
  private resting: AbortController | null = null;

  constructor(private readonly dropIdleConnections: () => void) {}

  join(listener: Listener, signal: AbortSignal): void {
    this.listeners.add(listener);
    onAbort(signal, () => this.listeners.delete(listener));
  }

  /** The heartbeat's pause, which `checkNow` cuts short. */
  async rest(ms: number, signal: AbortSignal): Promise<void> {
    const resting = (this.resting = childScope(signal));
    await pause(ms, resting.signal);
    resting.abort();
  }

  checkNow(): void {
    this.resting?.abort();
  }

  /** A connection has proved dead. */
  suspectAll(): void {
    if (this.isUp && this.maySuspect()) this.reopenAll();
  }

  /** No connection outlives a sleep, however new it was. */
  noteSleep(): void {
    this.suspectedAt = -Infinity;
  }

  /** Another source says that the object has changed, or it is overdue to. */
  doubt(object: WatchedObject): void {
    if (!this.isUp) return;
    for (const listener of this.listeners) if (listener.isQuietOn?.(object)) listener.reopen();
  }

  /** Reopens everything, and waits a while for it to catch up. */
  async resync(signal: AbortSignal): Promise<void> {
    if (this.maySuspect()) this.reopenAll();
    else for (const listener of this.listeners) if (!listener.isOpen()) listener.reopen();
    const giveUpAt = Date.now() + FRESHNESS.resyncPatienceMs;
    while (!signal.aborted && Date.now() < giveUpAt && [...this.listeners].some((each) => !each.isCurrent()))
      await pause(RESYNC_POLL_MS, signal);
  }

  markUp(): void {
    this.isUp = true;
    for (const listener of this.listeners) listener.beforeLive?.();
  }

  markDown(): void {
    this.isUp = false;
    this.dropIdleConnections();
  }

  /** A server that is only slow would be kept slow by new connections after each missed heartbeat. */
  private maySuspect(): boolean {
    return Date.now() - this.suspectedAt >= FRESHNESS.suspicionRestMs;
  }

  private reopenAll(): void {
    this.suspectedAt = Date.now();
    this.dropIdleConnections();
    for (const listener of this.listeners) listener.reopen();
  }
}
