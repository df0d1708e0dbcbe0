import { encoded, etcd, storeAll, writeApart } from './etcd';

/** Text to replace, and its replacement of the same length, which keeps the encoding's lengths right. */
export type Replacements = Record<string, string>;

/**
 * Stores `count` copies of an object that the API server has stored, straight into etcd. The server then
 * serves and watches them like any other, at a fraction of the cost of creating each and patching its status.
 * `key` is the original's, such as `/registry/pods/NAMESPACE/NAME`, and is subject to the replacements too.
 */
export async function storeCopies(
  key: string,
  count: number,
  replacementsOf: (index: number) => Replacements,
  { watched = false }: { watched?: boolean } = {},
): Promise<void> {
  const original = await storedBytes(key);
  const copies = Array.from({ length: count }, (_, index) => {
    const replacements = replacementsOf(index);
    return { key: replaced(key, replacements), value: replaced(original, replacements) };
  });
  await (watched ? writeApart('put', copies.map(encoded)) : storeAll(copies));
}

/** One character for each byte. */
async function storedBytes(key: string): Promise<string> {
  const { kvs } = await etcd<{ kvs?: { value: string }[] }>('range', { key: btoa(key) });
  if (!kvs?.[0]) throw new Error(`etcd holds nothing at ${key}.`);
  return atob(kvs[0].value);
}

function replaced(text: string, replacements: Replacements): string {
  return Object.entries(replacements).reduce((result, [from, to]) => {
    if (from.length !== to.length)
      throw new Error(`"${to}" must be as long as "${from}", which it replaces.`);
    return result.replaceAll(from, to);
  }, text);
}
