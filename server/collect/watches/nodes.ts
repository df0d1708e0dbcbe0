import { isDeepStrictEqual } from 'node:util';
import type { V1Node } from '@kubernetes/client-node';
import { nodeFact } from '../../../lib/kube/node';
import type { Raw } from '../../../lib/kube/raw';
import type { NodeFact } from '../../../lib/observations/facts';
import { onAbort } from '../../system/deadline';
import type { Context } from '../context';
import { MAX_NODE_WATCHES } from '../limits';
import { childScope, Shared } from '../scope';
import { watchResource } from './watch';

/** Reports the nodes that host controllers' pods: with a watch on each while they are few. */
export class NodeWatch {
  private readonly users: Shared<void>;
  /** The wanted nodes, each with the scope of its own watch. */
  private readonly wanted = new Map<string, AbortController>();
  private readonly facts = new Map<string, NodeFact>();
  private watchOnAll: AbortController | null = null;

  constructor(
    private readonly context: Context,
    private readonly signal: AbortSignal,
  ) {
    this.users = new Shared(signal);
  }

  want(name: string, user: AbortSignal): void {
    this.users.use(name, user, (signal) => this.add(name, signal));
  }

  private add(name: string, signal: AbortSignal): void {
    const scope = childScope(signal);
    this.wanted.set(name, scope);
    onAbort(signal, () => this.remove(name));
    if (this.watchOnAll) {
      const node = this.facts.get(name);
      if (node) this.context.report({ type: 'node', node });
    } else if (this.wanted.size <= MAX_NODE_WATCHES) {
      this.watch(`metadata.name=${name}`, scope.signal);
    } else {
      for (const single of this.wanted.values()) single.abort();
      this.watchOnAll = childScope(this.signal);
      this.watch(undefined, this.watchOnAll.signal);
    }
  }

  private remove(name: string): void {
    this.wanted.delete(name);
    if (!this.watchOnAll) this.facts.delete(name);
    if (this.wanted.size > 0) return;
    this.watchOnAll?.abort();
    this.watchOnAll = null;
    this.facts.clear();
  }

  private watch(fieldSelector: string | undefined, signal: AbortSignal): void {
    watchResource<Raw<V1Node>>(this.context, {
      resource: 'nodes',
      namespace: null,
      fieldSelector,
      awaitedAs: 'look',
      signal,
      onUpsert: (object) => {
        const node = nodeFact(object);
        if (isDeepStrictEqual(this.facts.get(node.name), node)) return;
        this.facts.set(node.name, node);
        if (this.wanted.has(node.name)) this.context.report({ type: 'node', node });
      },
      onDelete: ({ name }) => this.facts.delete(name),
    });
  }
}
