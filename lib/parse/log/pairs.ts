/** The `key=value` syntax that logfmt, klog and slog share. */
import { indexOfPattern, matchAt } from '../text';

export type Fields = Record<string, string>;

interface Token {
  value: string;
  end: number;
}

const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|([nrt"\\]))/g;
const CONTROL: Fields = { n: '\n', r: '\r', t: '\t' };
/** Loggers leave controller-runtime's keys with spaces unquoted. */
const BARE_KEY = /((?:worker count|reconciler (?:group|kind))|[^\s="]{1,100})=/y;
const FIRST_PAIR = /\s[A-Za-z_][\w.-]{0,60}=|\sworker count=/g;
const SPACE = /\s/g;
const NOT_SPACE = /\S/g;

function unescape(text: string): string {
  return text.replace(ESCAPE, (_, byte?: string, unit?: string, char?: string) =>
    char ? (CONTROL[char] ?? char) : String.fromCharCode(parseInt(byte ?? unit ?? '', 16)),
  );
}

function closingQuote(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}

/** A Go string literal. In a line that was cut short, it runs to the end. */
export function readQuoted(text: string, start: number): Token {
  const close = closingQuote(text, start);
  return { value: unescape(text.slice(start + 1, close)), end: close + 1 };
}

/** klog prints structs, maps and slices with spaces inside and no quotes around. */
function readBare(text: string, start: number): Token {
  let end = start;
  if (matchAt(text, /(?:&|map)?[[{]/y, start)) {
    for (let depth = 0; end < text.length; end += 1) {
      const char = text[end];
      if (char === '"') end = closingQuote(text, end);
      else if (char === '{' || char === '[') depth += 1;
      else if ((char === '}' || char === ']') && --depth === 0) break;
    }
  }
  end = indexOfPattern(text, SPACE, end);
  return { value: text.slice(start, end), end };
}

function readValue(text: string, start: number): Token {
  return text[start] === '"' ? readQuoted(text, start) : readBare(text, start);
}

function readKey(text: string, start: number): Token | null {
  if (text[start] === '"') {
    const key = readQuoted(text, start);
    return text[key.end] === '=' ? { value: key.value, end: key.end + 1 } : null;
  }
  const match = matchAt(text, BARE_KEY, start);
  return match && { value: match[1] ?? '', end: start + match[0].length };
}

/** Words without a key join the value before them, and clear `wellFormed`. */
export function readPairs(text: string, start: number): { fields: Fields; wellFormed: boolean } {
  const pairs: [string, string][] = [];
  let wellFormed = true;
  for (let at = indexOfPattern(text, NOT_SPACE, start); at < text.length;) {
    const key = readKey(text, at);
    const { value, end } = readValue(text, key?.end ?? at);
    const last = pairs.at(-1);
    if (key) pairs.push([key.value, value]);
    else if (last) last[1] += ` ${value}`;
    wellFormed &&= key !== null;
    at = indexOfPattern(text, NOT_SPACE, end);
  }
  return { fields: Object.fromEntries(pairs), wellFormed };
}

/** Splits `an unquoted message key=value`. A sentence with an `=` in its middle stays whole. */
export function splitTrailingPairs(text: string): { message: string; fields: Fields } {
  const start = indexOfPattern(text, FIRST_PAIR, 0);
  const { fields, wellFormed } = readPairs(text, start);
  return wellFormed ? { message: text.slice(0, start), fields } : { message: text, fields: {} };
}
