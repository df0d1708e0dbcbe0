import { isDeepStrictEqual } from 'node:util';
import type { V1Node } from '@kubernetes/client-node';
import { nodeFact } from '../../lib/kube/node';
import type { Raw } from '../../lib/kube/raw';
import type { NodeFact } from '../../lib/observations/facts';
import type { Context } from '../collect/context';
import { MAX_NODE_WATCHES } from '../collect/limits';
import { childScope } from '../collect/scope';
import { watchResource } from './watch';

interface Wanted {
  users: number;
  /** Null if one watch already served all. */
  ownWatch: AbortController | null;
}

/** Reports the nodes that host controllers' pods: with a watch on each while they are few. */
export class NodeWatch {
  /** Counted, because a scope for each of thousands of pods is slow to make and to end. */
  private readonly wanted = new Map<string, Wanted>();
  private readonly facts = new Map<string, NodeFact>();
  private watchOnAll: AbortController | null = null;

  constructor(
    private readonly context: Context,
    private readonly signal: AbortSignal,
  ) {}

  /** Until as many calls of `release`. */
  want(name: string): void {
    const known = this.wanted.get(name);
    if (known) return void known.users++;
    const wanted: Wanted = { users: 1, ownWatch: null };
    this.wanted.set(name, wanted);
    if (this.watchOnAll) {
      const node = this.facts.get(name);
      if (node) this.context.report({ type: 'node', node });
    } else if (this.wanted.size <= MAX_NODE_WATCHES) {
      wanted.ownWatch = childScope(this.signal);
      this.watch(`metadata.name=${name}`, wanted.ownWatch.signal);
    } else {
      for (const { ownWatch } of this.wanted.values()) ownWatch?.abort();
      this.watchOnAll = childScope(this.signal);
      this.watch(undefined, this.watchOnAll.signal);
    }
  }

  release(name: string): void {
    const wanted = this.wanted.get(name);
    if (!wanted || --wanted.users > 0) return;
    wanted.ownWatch?.abort();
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
