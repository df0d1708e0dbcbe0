import type { CoreV1Event } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import { onAbort } from '../system/deadline';
import type { Context } from '../collect/context';
import { CROWDED_EVENTS } from '../collect/limits';
import { childScope, Shared } from '../collect/scope';
import { watchResource } from './watch';

export interface EventListener {
  upsert(event: Raw<CoreV1Event>): void;
  remove(uid: string): void;
  /** The watch that delivered it has ended. Another delivers it again only if it is still wanted. */
  release(uid: string): void;
}

const EVERYTHING = '';
const NOT_ABOUT_PODS = 'involvedObject.kind!=Pod';

/** Watches all of a namespace's events, or in a crowded one leaves out those about other people's pods. */
export class EventSources {
  private readonly users: Shared<void>;
  private readonly pods = new Set<string>();
  /** By field selector. */
  private readonly watches = new Map<string, AbortController>();
  private crowded = false;

  constructor(
    private readonly context: Context,
    private readonly namespace: string,
    private readonly signal: AbortSignal,
    private readonly listener: EventListener,
  ) {
    this.users = new Shared(signal);
    this.review();
  }

  wantPod(name: string, user: AbortSignal): void {
    this.users.use(name, user, (signal) => {
      this.pods.add(name);
      this.review();
      onAbort(signal, () => {
        this.pods.delete(name);
        this.review();
      });
    });
  }

  noteCrowd(): void {
    if (this.crowded) return;
    this.crowded = true;
    // Not in the middle of taking in an event.
    queueMicrotask(() => this.review());
  }

  private wantedSelectors(): string[] {
    // Half as many on the way back, so that a rollout does not switch to and fro.
    const maxPods = CROWDED_EVENTS.maxPods / (this.watches.has(EVERYTHING) ? 2 : 1);
    if (!this.crowded || this.pods.size > maxPods) return [EVERYTHING];
    return [
      NOT_ABOUT_PODS,
      ...[...this.pods].map((name) => `involvedObject.kind=Pod,involvedObject.name=${name}`),
    ];
  }

  private review(): void {
    if (this.signal.aborted) return;
    const wanted = this.wantedSelectors();
    for (const [selector, scope] of this.watches) {
      if (wanted.includes(selector)) continue;
      this.watches.delete(selector);
      scope.abort();
    }
    for (const selector of wanted) if (!this.watches.has(selector)) this.watch(selector);
  }

  private watch(selector: string): void {
    const scope = childScope(this.signal);
    const delivered = new Set<string>();
    this.watches.set(selector, scope);
    onAbort(scope.signal, () => delivered.forEach((uid) => this.listener.release(uid)));
    watchResource<Raw<CoreV1Event>>(this.context, {
      resource: 'events',
      namespace: this.namespace,
      fieldSelector: selector || undefined,
      awaitedAs: 'look',
      signal: scope.signal,
      onUpsert: (event) => {
        delivered.add(event.metadata.uid ?? '');
        this.listener.upsert(event);
      },
      onDelete: ({ uid }) => {
        delivered.delete(uid);
        this.listener.remove(uid);
      },
    });
  }
}
