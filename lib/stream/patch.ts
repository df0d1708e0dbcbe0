export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };
type JsonObject = Record<string, Json>;

/** A run of the old list's items, one of them changed, or a new item. */
type Piece = [from: number, count: number] | { at: number; patch: Patch } | { set: Json };

/**
 * How a JSON value became another. JSON Patch libraries compare lists by position, which resends a
 * window of samples whenever it slides, or patch in place, which hides from React what changed.
 */
export type Patch = { set: Json } | { fields: Record<string, Patch>; drop?: string[] } | { items: Piece[] };

function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function nameOf(item: Json): Json | undefined {
  return isObject(item) ? (item.id ?? item.name ?? item.label) : undefined;
}

function diffObjects(before: JsonObject, after: JsonObject): Patch | null {
  const fields = Object.entries(after).flatMap(([name, value]): [string, Patch][] => {
    const patch = Object.hasOwn(before, name) ? diff(before[name] ?? null, value) : { set: value };
    return patch ? [[name, patch]] : [];
  });
  const drop = Object.keys(before).filter((name) => !Object.hasOwn(after, name));
  if (fields.length + drop.length === 0) return null;
  return { fields: Object.fromEntries(fields), ...(drop.length > 0 && { drop }) };
}

function diffLists(before: Json[], after: Json[]): Patch | null {
  const texts = before.map((item) => JSON.stringify(item));
  const byText = new Map(texts.map((text, index) => [text, index]));
  const byName = new Map(before.map((item, index) => [nameOf(item), index]));
  byName.delete(undefined);
  const items: Piece[] = [];
  let next = 0;
  let same = before.length === after.length;
  let size = 0;
  for (const [index, item] of after.entries()) {
    const text = JSON.stringify(item);
    same &&= text === texts[index];
    size += text.length;
    const equal = texts[next] === text ? next : byText.get(text);
    const at = equal ?? byName.get(nameOf(item)) ?? next;
    const last = items.at(-1);
    if (equal === undefined) {
      const patch = at < before.length ? diff(before[at] ?? null, item) : null;
      const isShorter = patch && JSON.stringify(patch).length < text.length;
      items.push(isShorter ? { at, patch } : { set: item });
    } else if (Array.isArray(last) && last[0] + last[1] === at) last[1]++;
    else items.push([at, 1]);
    next = at + 1;
  }
  if (same) return null;
  return JSON.stringify(items).length < size ? { items } : { set: after };
}

/** Null when they are equal. */
export function diff(before: Json, after: Json): Patch | null {
  if (before === after) return null;
  if (Array.isArray(before) && Array.isArray(after)) return diffLists(before, after);
  return isObject(before) && isObject(after) ? diffObjects(before, after) : { set: after };
}

/** Leaves `before` as it is, and shares with it every part that did not change. */
export function applyPatch<Value>(before: Value, patch: Patch): Value {
  if ('set' in patch) return patch.set as Value;
  if ('items' in patch) {
    const list = before as Json[];
    return patch.items.flatMap((piece) => {
      if (Array.isArray(piece)) return list.slice(piece[0], piece[0] + piece[1]);
      return ['set' in piece ? piece.set : applyPatch(list[piece.at], piece.patch)];
    }) as Value;
  }
  const fields = new Map(Object.entries(before as JsonObject));
  for (const name of patch.drop ?? []) fields.delete(name);
  for (const [name, change] of Object.entries(patch.fields))
    fields.set(name, applyPatch(fields.get(name) ?? null, change));
  return Object.fromEntries(fields) as Value;
}
