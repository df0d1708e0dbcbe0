import type { V1Pod } from '@kubernetes/client-node';
import { summarizePod, type WatchedPod } from '../../lib/kube/pod';
import type { Raw } from '../../lib/kube/raw';
import { onAbort } from '../system/deadline';
import type { Context } from '../collect/context';
import { watchResource } from './watch';

export interface PodListener {
  upsert(pod: WatchedPod): void;
  remove(uid: string): void;
}

export interface PodQuery {
  namespace: string;
  labelSelector?: string;
  fieldSelector?: string;
  fromCache?: boolean;
}

/** One watch on pods, which several workloads can share. */
export class PodWatch {
  private readonly pods = new Map<string, WatchedPod>();
  private readonly listeners = new Set<PodListener>();

  constructor(context: Context, query: PodQuery, signal: AbortSignal) {
    watchResource<Raw<V1Pod>>(context, {
      ...query,
      resource: 'pods',
      awaitedAs: 'list',
      // A restart moves a run's log, and only the pod's new status says where to.
      expectsChange: () => [...this.pods.values()].some(mayRestartSoon),
      signal,
      onUpsert: (object) => {
        const pod = summarizePod(object);
        this.pods.set(pod.fact.uid, pod);
        for (const listener of this.listeners) listener.upsert(pod);
      },
      onDelete: ({ uid }) => {
        this.pods.delete(uid);
        for (const listener of this.listeners) listener.remove(uid);
      },
    });
  }

  /** Begins with the pods that are already known. */
  listen(listener: PodListener, signal: AbortSignal): void {
    this.listeners.add(listener);
    onAbort(signal, () => this.listeners.delete(listener));
    for (const pod of this.pods.values()) listener.upsert(pod);
  }
}

function mayRestartSoon({ fact }: WatchedPod): boolean {
  return fact.containers.some(({ ready, lastState }) => !ready || lastState !== null);
}
