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

interface Known extends ObjectRef {
  resourceVersion: string | undefined;
}

/** Remembers just enough of each object to announce only real changes, however often it is listed. */
export class KnownObjects<T extends { metadata?: V1ObjectMeta }> {
  private readonly byName = new Map<string, Known>();

  constructor(private readonly handlers: ChangeHandlers<T>) {}

  has(namespace: string, name: string): boolean {
    return this.byName.has(`${namespace}/${name}`);
  }

  upsert(object: T): void {
    const current = identify(object);
    if (!current) return;
    const before = this.byName.get(keyOf(current));
    // The old bearer of a name goes first, so that consumers that index by name stay right.
    if (before && before.uid !== current.uid) this.drop(before);
    else if (before?.resourceVersion && before.resourceVersion === current.resourceVersion) return;
    this.byName.set(keyOf(current), current);
    this.handlers.onUpsert(object);
  }

  delete(object: T): void {
    const gone = identify(object);
    if (gone && this.byName.get(keyOf(gone))?.uid === gone.uid) this.drop(gone);
  }

  /** After a complete list: whatever it lacked was deleted while nobody watched. */
  keepOnly(uids: ReadonlySet<string | undefined>): void {
    for (const known of this.byName.values()) if (!uids.has(known.uid)) this.drop(known);
  }

  private drop({ uid, namespace, name }: ObjectRef): void {
    const ref = { uid, namespace, name };
    this.byName.delete(keyOf(ref));
    this.handlers.onDelete(ref);
  }
}

function identify({ metadata }: { metadata?: V1ObjectMeta }): Known | null {
  if (!metadata?.uid || !metadata.name) return null;
  const { uid, name, resourceVersion } = metadata;
  return { uid, namespace: metadata.namespace ?? null, name, resourceVersion };
}

function keyOf(ref: ObjectRef): string {
  return `${ref.namespace ?? ''}/${ref.name}`;
}
