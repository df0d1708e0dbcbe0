import type { NumberedLine } from '../saved';
import type { Reading } from './reading';

const statusField = /^(?:- )?"?(reason|message|note|exit ?code)"?:\s{1,80}(.{1,400})/i;
const keyed = /^\s*(?:[{[]|(?:- )?"?\w{1,40}"?:)/;
/** Names, ids and dates, which are most of a list's lines. */
const oneWordField = /^\s*(?:- )?"?[\w./-]{1,100}"?:\s+\S+$/;
const shortestGist = 5;
/** A search of the whole text costs its length. Past this much, evidence goes without a line number. */
const mostSearchedChars = 500_000_000;

type Finder = (wanted: string) => number | null;

/** Quoting and wrapping differ between a file and the evidence; letters and digits do not. */
function gist(text: string): string {
  return text.toLowerCase().replace(/[^a-z0-9]/g, '');
}

/** Finds the longest event or status field that the evidence holds, in a time that does not grow with the file. */
function quoteFinder(lines: NumberedLine[], { events, consumed }: Reading): Finder {
  const lineOf = new Map<string, number>();
  const lengthsByStart = new Map<string, Set<number>>();
  const add = (line: number, text: string): void => {
    const quote = gist(text);
    if (quote.length < shortestGist) return;
    lineOf.set(quote, Math.max(line, lineOf.get(quote) ?? 0));
    const start = quote.slice(0, shortestGist);
    lengthsByStart.set(start, (lengthsByStart.get(start) ?? new Set<number>()).add(quote.length));
  };
  const rows = new Set(lines.filter(({ text }) => !keyed.test(text)).map(({ number }) => number));
  for (const { line, reason, message } of events)
    if (rows.has(line)) add(line, reason + message.slice(0, 110));
  for (const { number, text } of lines) {
    const [, name = '', value] = (consumed.has(number) && statusField.exec(text.trim())) || [];
    if (value) add(number, /^exit/i.test(name) ? `code ${value}` : value.slice(0, 110));
  }
  return (wanted) => {
    let best = { length: 0, line: 0 };
    for (let at = 0; at < wanted.length; at++) {
      for (const length of lengthsByStart.get(wanted.slice(at, at + shortestGist)) ?? []) {
        if (length < best.length || at + length > wanted.length) continue;
        const line = lineOf.get(wanted.slice(at, at + length));
        if (line && (length > best.length || line > best.line)) best = { length, line };
      }
    }
    return best.line || null;
  };
}

/** A line of a termination message stands under no field of its own. */
function textFinder(lines: NumberedLine[], { consumed }: Reading): Finder {
  const firstLines = new Map<string, number>();
  for (const { number, text } of lines) {
    const own = consumed.has(number) && !oneWordField.test(text) ? gist(text) : '';
    if (own.length >= 12 && !firstLines.has(own)) firstLines.set(own, number);
  }
  const all = `\n${[...firstLines.keys()].join('\n')}\n`;
  let searched = 0;
  return (wanted) => {
    if (wanted.length < 12 || (searched += all.length) > mostSearchedChars) return null;
    const at = all.indexOf(wanted.slice(0, 60));
    return at < 0
      ? null
      : (firstLines.get(all.slice(all.lastIndexOf('\n', at) + 1, all.indexOf('\n', at))) ?? null);
  };
}

/** Finds the line that holds the longest part of a piece of evidence. */
export function lineFinder(lines: NumberedLine[], reading: Reading): (text: string) => number | null {
  let byQuote: Finder | undefined;
  let byText: Finder | undefined;
  return (text) => {
    const wanted = gist(text);
    return (
      (byQuote ??= quoteFinder(lines, reading))(wanted) ?? (byText ??= textFinder(lines, reading))(wanted)
    );
  };
}
