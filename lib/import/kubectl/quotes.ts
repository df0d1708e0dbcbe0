import type { NumberedLine } from '../saved';
import type { Reading } from './reading';

const statusField = /^(?:- )?"?(reason|message|note|exit ?code)"?:\s{1,80}(.{1,400})/i;

/** Quoting and wrapping differ between a file and the evidence; letters and digits do not. */
function gist(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** Finds the line that holds the longest part of a piece of evidence. */
export function lineFinder(
  lines: NumberedLine[],
  { events, consumed }: Reading,
): (text: string) => number | null {
  const rows = new Set(
    lines.filter(({ text }) => !/^\s*(?:[{[]|(?:- )?"?\w{1,40}"?:)/.test(text)).map(({ number }) => number),
  );
  const quotes = events
    .filter(({ line }) => rows.has(line))
    .map(({ line, reason, message }) => ({ line, gist: gist(reason + message.slice(0, 110)) }));
  for (const { number, text } of lines) {
    const [, name = '', value] = (consumed.has(number) && statusField.exec(text.trim())) || [];
    if (value)
      quotes.push({ line: number, gist: gist(/^exit/i.test(name) ? `code ${value}` : value.slice(0, 110)) });
  }
  const longestFirst = quotes
    .filter((quote) => quote.gist.length >= 5)
    .sort((a, b) => b.gist.length - a.gist.length || b.line - a.line);
  return (text) => {
    const wanted = gist(text);
    // A line of a termination message stands under no field of its own.
    const holds = (line: NumberedLine): boolean =>
      wanted.length >= 12 && consumed.has(line.number) && gist(line.text).includes(wanted.slice(0, 60));
    return (
      longestFirst.find((quote) => wanted.includes(quote.gist))?.line ?? lines.find(holds)?.number ?? null
    );
  };
}
