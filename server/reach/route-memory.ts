import type { Route } from '../../lib/observations/observation';
import type { RouteFailure } from './route';

/** Permissions get granted and policies change, so no lesson holds for longer. */
const RETRY_AFTER_MS = 60_000;

/** Each port-forward costs the API server and the kubelet a new stream, and writes an audit entry. */
const FORWARD_PAUSE_MS = 2000;
const FALLBACK_FORWARD_PAUSE_MS = 10_000;

/** What has been learnt about the ways to one port of one pod. */
export class PortMemory {
  private worked: { route: Route; until: number } | null = null;
  private readonly deadUntil = new Map<Route, number>();
  private failedForward: { failure: RouteFailure; at: number } | null = null;
  /** Once it has answered there, a refusal means that it is down, not that it is on loopback. */
  listensOnPodIp = false;

  /** What worked goes first, and what seemed dead is the last resort. */
  order(routes: Route[]): Route[] {
    const now = Date.now();
    const rank = (route: Route): number => {
      if (this.worked?.route === route && now < this.worked.until) return 0;
      return now < (this.deadUntil.get(route) ?? 0) ? 2 : 1;
    };
    return routes.toSorted((a, b) => rank(a) - rank(b));
  }

  /** The last port-forward's failure, while it is too soon for another. */
  recentForwardFailure(isFallback: boolean): RouteFailure | null {
    if (!this.failedForward) return null;
    const { failure, at } = this.failedForward;
    if (!isFallback && failure.kind !== 'refused') return null;
    return Date.now() - at < (isFallback ? FALLBACK_FORWARD_PAUSE_MS : FORWARD_PAUSE_MS) ? failure : null;
  }

  succeeded(route: Route): void {
    const now = Date.now();
    // Success does not extend it, so that a cheaper route gets its turn again.
    if (this.worked?.route !== route || now >= this.worked.until)
      this.worked = { route, until: now + RETRY_AFTER_MS };
    this.deadUntil.delete(route);
    if (route === 'port-forward') this.failedForward = null;
    else this.listensOnPodIp = true;
  }

  failed(route: Route, failure: RouteFailure): void {
    if (this.worked?.route === route) this.worked = null;
    if (failure.kind === 'dead') this.deadUntil.set(route, Date.now() + RETRY_AFTER_MS);
    if (route === 'port-forward' && failure.kind !== 'forbidden')
      this.failedForward = { failure, at: Date.now() };
  }
}

export class RouteMemory {
  private readonly pods = new Map<string, Map<number, PortMemory>>();
  /** By namespace, the scope of a Role. */
  private readonly forbiddenUntil = new Map<string, number>();

  port(podUid: string, port: number): PortMemory {
    const ports = this.pods.get(podUid) ?? new Map<number, PortMemory>();
    const memory = ports.get(port) ?? new PortMemory();
    this.pods.set(podUid, ports.set(port, memory));
    return memory;
  }

  isForbidden(namespace: string, route: Route): boolean {
    return Date.now() < (this.forbiddenUntil.get(`${namespace}/${route}`) ?? 0);
  }

  forbid(namespace: string, route: Route): void {
    const now = Date.now();
    for (const [key, until] of this.forbiddenUntil) if (until <= now) this.forbiddenUntil.delete(key);
    this.forbiddenUntil.set(`${namespace}/${route}`, now + RETRY_AFTER_MS);
  }

  forget(podUid: string): void {
    this.pods.delete(podUid);
  }
}
