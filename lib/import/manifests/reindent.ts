import { visit, type Document } from 'yaml';

const token = /"[^"\\]*(?:\\[^][^"\\]*)*"|(?<!\w)'[^']*(?:''[^']*)*'|(?<=\s)#.*|[[\]{}]/g;

/** Of the last outermost bracket or quote that opens before the offset. */
export function lastOpening(document: Document, offset: number): number | null {
  let start: number | null = null;
  visit(document, {
    Value: (_, node) => {
      const opens = 'items' in node ? node.flow : node.type?.startsWith('QUOTE');
      if (opens && node.range && node.range[0] < offset) start = node.range[0];
      return opens ? visit.SKIP : undefined;
    },
  });
  return start;
}

/**
 * Between brackets or quotes kubectl ignores indentation, and charts rely on that. Indents those lines as
 * the standard wants them. Null if what opens at `start` does not close at a line's end beyond `offset`.
 */
export function reindent(text: string, start: number, offset: number): string | null {
  const column = start - text.lastIndexOf('\n', start);
  let depth = 0;
  for (const { 0: word, index } of text.slice(start).matchAll(token)) {
    if (index > 0 && depth === 0) return null;
    if (word === '[' || word === '{') depth += 1;
    if (word === ']' || word === '}') depth -= 1;
    if (depth > 0) continue;
    const end = start + index + word.length;
    // A quote that was left open ends where the next one opens, in the middle of a line.
    if (end <= offset || !/^[ \t]*(?:#|\n)/.test(text.slice(end))) return null;
    const inside = text.slice(start, end).replaceAll('\n', `\n${' '.repeat(column)}`);
    return text.slice(0, start) + inside + text.slice(end);
  }
  return null;
}
