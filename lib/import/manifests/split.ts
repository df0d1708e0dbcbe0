export interface Piece {
  text: string;
  /** Of its first line, in the file. */
  line: number;
}

const separator = /^(?:---|\.\.\.)(?=\s|$)|^%YAML .*/;
const blank = /^\s*(?:#|$)/;

/** Cuts at separators before anything is parsed, as kubectl does, so only one document is held at a time. */
export async function* piecesOf(
  batches: AsyncIterable<string[]>,
  clean: (line: string) => string,
): AsyncIterable<Piece> {
  let held: string[] = [];
  let number = 0;
  const take = (next: number): Piece[] => {
    const lines = held;
    held = [];
    return lines.length > 0 ? [{ text: `${lines.join('\n')}\n`, line: next - lines.length }] : [];
  };
  for await (const lines of batches) {
    for (const raw of lines) {
      number += 1;
      // Files that were joined with cat each keep their byte order mark.
      const line = clean(raw.replace(/^\ufeff/, ''));
      const rest = line.replace(separator, '');
      if (rest !== line) yield* take(number);
      if (held.length > 0 || !blank.test(rest)) held.push(rest);
    }
  }
  yield* take(number + 1);
}
