import type { V1ObjectMeta } from '@kubernetes/client-node';

export interface ObjectRef {
  uid: string;
  namespace: string | null;
  name: string;
}

export interface ChangeHandlers<T> {
  onUpsert(object: T): void;
  onDelete(ref: ObjectRef): void;
}

interface Known {
  uid: string;
  resourceVersion: string | undefined;
}

/** Remembers just enough of each object to announce only real changes, however often it is listed. */
export class KnownObjects<T extends { metadata?: V1ObjectMeta }> {
  private readonly byKey = new Map<string, Known>();

  constructor(private readonly handlers: ChangeHandlers<T>) {}

  has(namespace: string, name: string): boolean {
    return this.byKey.has(keyOf(namespace, name));
  }

  upsert(object: T): void {
    const { uid, namespace, name, resourceVersion } = object.metadata ?? {};
    if (!uid || !name) return;
    const key = keyOf(namespace, name);
    const before = this.byKey.get(key);
    // The old bearer of a name goes first, so that consumers that index by name stay right.
    if (before && before.uid !== uid) this.drop(key, before.uid);
    else if (before?.resourceVersion && before.resourceVersion === resourceVersion) return;
    this.byKey.set(key, { uid, resourceVersion });
    this.handlers.onUpsert(object);
  }

  delete({ metadata: { uid, namespace, name } = {} }: T): void {
    if (!uid || !name) return;
    const key = keyOf(namespace, name);
    if (this.byKey.get(key)?.uid === uid) this.drop(key, uid);
  }

  /** After a complete list: whatever it lacked was deleted while nobody watched. */
  keepOnly(uids: ReadonlySet<string | undefined>): void {
    for (const [key, { uid }] of this.byKey) if (!uids.has(uid)) this.drop(key, uid);
  }

  private drop(key: string, uid: string): void {
    const slash = key.indexOf('/');
    this.byKey.delete(key);
    this.handlers.onDelete({ uid, namespace: key.slice(0, slash) || null, name: key.slice(slash + 1) });
  }
}

/** Joined, so that the key is one flat string and keeps no other alive. */
function keyOf(namespace: string | undefined, name: string): string {
  return [namespace, name].join('/');
}
