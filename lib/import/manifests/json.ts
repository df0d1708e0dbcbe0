import type { Parsed, Path } from './mistake';
import type { Piece } from './split';

interface Place {
  line: number;
  parts?: Map<PropertyKey, Place>;
}

const token = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]\n]|[^\s"{}[\],:]+/g;

function lineIn(root: Place, path: Path): number {
  let place = root;
  for (const step of path) place = place.parts?.get(step) ?? place;
  return place.line;
}

function parsed(text: string, root: Place): Parsed | null {
  try {
    return { value: JSON.parse(text), lineOf: (path) => lineIn(root, path) };
  } catch {
    return null;
  }
}

/**
 * JSON values, one after another. What is not valid comes back as a piece, for YAML to read or to fault:
 * the errors of `JSON.parse` quote the text.
 */
export function* jsonValuesOf({ text, line }: Piece): Generator<Parsed | Piece, void, undefined> {
  const open: { parts: Map<PropertyKey, Place>; isList: boolean; key: string | null }[] = [];
  let root: Place = { line };
  let start = 0;
  for (const { 0: word, index } of text.matchAll(token)) {
    if (word === '\n') line += 1;
    else if (open.length > 0 && (word === '}' || word === ']')) {
      open.pop();
      if (open.length > 0) continue;
      const value = parsed(text.slice(start, index + 1), root);
      if (!value) return yield { text: text.slice(start), line: root.line };
      yield value;
    } else {
      const isOpening = word === '{' || word === '[';
      const place: Place = isOpening ? { line, parts: new Map() } : { line };
      const parent = open.at(-1);
      if (!parent && !isOpening) return yield { text: text.slice(index), line };
      if (!parent) [root, start] = [place, index];
      else if (parent.isList) parent.parts.set(parent.parts.size, place);
      else if (parent.key === null) parent.key = word.slice(1, -1);
      else {
        parent.parts.set(parent.key, place);
        parent.key = null;
      }
      if (place.parts) open.push({ parts: place.parts, isList: word === '[', key: null });
    }
  }
  if (open.length > 0) yield { text: text.slice(start), line: root.line };
}
