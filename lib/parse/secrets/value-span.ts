import { indexOfPattern, matchAt } from '../text';
import { REDACTED } from './names';

/** Where a value lies in a text, without its quotes. */
export interface ValueSpan {
  start: number;
  end: number;
}

const OPENING_QUOTE = /\[?(\\{0,7})(["'])/y;
/** After `"missing token=`, a quote closes the enclosing string and opens nothing. */
const AFTER_CLOSING_QUOTE = /$|[\s}\]]|[,:] ?\\{0,7}["[{]/y;
const END_OF_BARE_VALUE = /\s|["'](?!\w)|\\[nrt]|[,;](?=[\s"'\\]|$|(?:[\w.-]{1,40}|\[redacted\])[=:])/g;
const END_OF_PARAMETER = new RegExp(String.raw`${END_OF_BARE_VALUE.source}|&|\\u0026`, 'g');
const END_OF_LITERAL = /[\s,}\]\\"]/g;

function backslashesBefore(text: string, at: number, limit: number): number {
  let count = 0;
  while (at - count > limit && text[at - count - 1] === '\\') count += 1;
  return count;
}

/** How many of the backslashes before a quote escape it; the others are escaped backslashes. */
function escapingQuote(backslashes: number): number {
  return backslashes % 2 === 0 ? 0 : 2 * escapingQuote((backslashes - 1) / 2) + 1;
}

/**
 * A quoted value, which may itself sit inside quoted strings: each level of nesting turns
 * n backslashes before a quote into 2n + 1. A line that was cut short ends the value.
 */
export function quotedSpan(text: string, at: number): ValueSpan | null {
  const opening = matchAt(text, OPENING_QUOTE, at);
  if (!opening) return null;
  const depth = opening[1]?.length ?? 0;
  const start = at + opening[0].length;
  if (matchAt(text, AFTER_CLOSING_QUOTE, start)) return { start, end: start };

  let end = start;
  for (; end < text.length && text[end] !== '\n'; end += 1) {
    if (text[end] !== opening[2]) continue;
    const own = escapingQuote(backslashesBefore(text, end, start));
    if (own <= depth) return { start, end: end - own };
  }
  return opening[2] === '"' ? { start, end } : bareSpan(text, start);
}

/** An unquoted value, without the punctuation of the text around it. */
export function bareSpan(text: string, start: number, inQuery: boolean = false): ValueSpan {
  if (text.startsWith(REDACTED, start)) return { start, end: start + REDACTED.length };
  let end = indexOfPattern(text, inQuery ? END_OF_PARAMETER : END_OF_BARE_VALUE, start);
  end -= backslashesBefore(text, end, start);
  const opensBracket = /[([{]/.test(text.slice(start, end));
  while (!opensBracket && end > start && ')]}:'.includes(text.charAt(end - 1))) end -= 1;
  return { start, end };
}

/** A JSON number or keyword. */
export function literalSpan(text: string, start: number): ValueSpan {
  return { start, end: indexOfPattern(text, END_OF_LITERAL, start) };
}
