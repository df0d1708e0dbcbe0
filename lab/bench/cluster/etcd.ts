import { ETCD_CLIENTS } from '../../cluster/control-plane';

/** Keys and values have one character for each byte. */
export interface Stored {
  key: string;
  value: string;
}

/** etcd's limit on the operations of one transaction. */
const BATCH = 128;

export async function etcd<T>(call: string, body: object): Promise<T> {
  const response = await fetch(`${ETCD_CLIENTS}/v3/kv/${call}`, {
    method: 'POST',
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`etcd answered ${response.status}: ${await response.text()}`);
  return (await response.json()) as T;
}

function rangeOf(prefix: string): object {
  return { key: btoa(prefix), rangeEnd: btoa(`${prefix}\xff`) };
}

export async function readUnder(prefix: string): Promise<Stored[]> {
  const { kvs = [] } = await etcd<{ kvs?: Stored[] }>('range', rangeOf(prefix));
  return kvs.map(({ key, value }) => ({ key: atob(key), value: atob(value) }));
}

export function encoded({ key, value }: Stored): object {
  return { key: btoa(key), value: btoa(value) };
}

export async function storeAll(all: Stored[]): Promise<void> {
  await transact(all.map((stored) => ({ requestPut: encoded(stored) })));
}

const WRITERS = 16;

/**
 * Gives each write a revision of its own, as the API server does. A watch that resumes in the middle of a
 * shared revision would miss the rest of it, so this is for changes made while something watches.
 */
export async function writeApart(call: 'put' | 'deleterange', bodies: object[]): Promise<void> {
  const left = bodies.values();
  const write = async (): Promise<void> => {
    for (const body of left) await etcd(call, body);
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
}

export async function removeUnder(prefixes: string[]): Promise<void> {
  await transact(prefixes.map((prefix) => ({ requestDeleteRange: rangeOf(prefix) })));
}

async function transact(operations: object[]): Promise<void> {
  for (let first = 0; first < operations.length; first += BATCH)
    await etcd('txn', { success: operations.slice(first, first + BATCH) });
}
