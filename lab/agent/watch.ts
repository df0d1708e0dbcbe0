import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiClient } from '../cluster/api';
import { messageOf } from '../sandbox/programs';

interface Stored {
  metadata: { uid: string; resourceVersion?: string };
}

export interface Handlers<T> {
  updated(object: T): void;
  deleted(object: T): void;
}

/** Follows a collection for good, listing it again whenever the watch ends. `path` carries a query. */
export async function follow<T extends Stored>(
  api: ApiClient,
  path: string,
  handlers: Handlers<T>,
): Promise<never> {
  const known = new Map<string, T>();
  const update = (object: T): void => {
    known.set(object.metadata.uid, object);
    handlers.updated(object);
  };
  const remove = (object: T): void => {
    known.delete(object.metadata.uid);
    handlers.deleted(object);
  };

  for (;;) {
    try {
      // From the API server's cache, as a kubelet asks: etcd would have to send it every pod.
      const list = await api.get<{ items: T[]; metadata: { resourceVersion: string } }>(
        `${path}&resourceVersion=0`,
      );
      const listed = new Set(list.items.map((object) => object.metadata.uid));
      for (const [uid, object] of known) if (!listed.has(uid)) remove(object);
      list.items.forEach(update);

      const stream = await api.open(
        'GET',
        `${path}&watch=1&resourceVersion=${list.metadata.resourceVersion}`,
      );
      for await (const line of createInterface({ input: stream })) {
        const { type, object } = JSON.parse(line) as { type: string; object: T };
        if (type === 'DELETED') remove(object);
        else if (type === 'ADDED' || type === 'MODIFIED') update(object);
      }
    } catch (error) {
      console.error(`Watching ${path}: ${messageOf(error)}`);
    }
    await sleep(1000);
  }
}
