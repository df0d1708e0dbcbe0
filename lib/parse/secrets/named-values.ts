import { indexOfPattern, matchAt } from '../text';
import { isHarmless, isSecretName, NAME_ENDINGS, REDACTED } from './names';
import { bareSpan, literalSpan, quotedSpan, type Span } from './value-span';

/** A secret's name, and what stands between it and its value. */
interface Assignment {
  name: string;
  nameStart: number;
  /** The quote that closes a quoted name, with its backslashes. */
  quote: string;
  separator: string;
  valueStart: number;
}

const MAX_NAME_LENGTH = 64;
const QUOTE = String.raw`\\{0,7}["']`;
/** The first separator is that of `{"name": "DB_PASSWORD", "value": …}`. */
const NAME_END = new RegExp(
  String.raw`(${NAME_ENDINGS})(${QUOTE})?(,?\s{1,40}value: |, ?Value:|,\s{0,40}${QUOTE}value${QUOTE}: ?| = |=| ?:[ \t]{0,60}| )`,
  'gi',
);
const AUTH_SCHEME = /(?:Bearer|Basic|Token|Negotiate|ApiKey) (?=[^\s"'\\])/iy;
/** One word with a letter and a digit, unlike the `x509:` or `401` that opens an error. */
const CREDENTIAL_LIKE =
  /(?=[^\s\d]{0,60}\d)(?=[^\sa-z]{0,60}[a-z])[\w+=!@#$%^*~-][\w+=!@#$%^*~/.-]{5,2000}(?![^\s"'\\,;)}])/iy;
const ONLY_WORD_LEFT = /\S{1,4096}[ \r]{0,4}(?:\n|$)/y;
const PROSE_AFTER_FLAG =
  /-|(?:is|was|has|must|should|can|cannot|not|or|and|to|for|in|with|when|if|flag|option|argument|needs|requires|required|missing|string)(?![\w-])/y;
const END_OF_LINE = /[\r\n]/g;

function readAssignment(text: string, match: RegExpExecArray): Assignment | null {
  const nameEnd = match.index + (match[1]?.length ?? 0);
  let nameStart = match.index;
  while (nameEnd - nameStart < MAX_NAME_LENGTH && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart -= 1;
  const separator = match[3] ?? '';
  if (separator === ' ' && (match[2] || text[nameStart] !== '-')) return null;
  // Go's JSON encoder writes the `&` of a query string as `\u0026`.
  const name = text.slice(nameStart, nameEnd).replace(/^u0026/, '');
  if (!isSecretName(name)) return null;
  return { name, nameStart, quote: match[2] ?? '', separator, valueStart: match.index + match[0].length };
}

/** `name: value` is YAML, a header or a Go struct, but also the way that Go chains errors. */
function spanAfterColon(text: string, { name, nameStart, separator, valueStart }: Assignment): Span | null {
  const before = text.slice(Math.max(0, nameStart - 80), nameStart);
  if (/[<|>{&[]/.test(text.charAt(valueStart)) && !quotedSpan(text, valueStart)) return null;
  if (separator === ':') {
    const isField = /(?:^|[\s{[,"])$/.test(before) && !matchAt(text, /\d{1,5}(?!\w)/y, valueStart);
    return isField ? (quotedSpan(text, valueStart) ?? bareSpan(text, valueStart)) : null;
  }
  const opensLine = /^[ \t-]*$/.test(before.slice(before.lastIndexOf('\n') + 1));
  // In a sentence, "secret: NAME" is nearly always a Secret object.
  if (!opensLine && /^(?:secret|credentials?|auth)$/i.test(name)) return null;
  const quoted = quotedSpan(text, valueStart);
  if (quoted) return quoted;
  if (
    opensLine &&
    (/^[A-Z\d_]+$|cookie$/.test(name) || name.endsWith('Cookie') || matchAt(text, ONLY_WORD_LEFT, valueStart))
  ) {
    return { start: valueStart, end: indexOfPattern(text, END_OF_LINE, valueStart) };
  }
  return matchAt(text, CREDENTIAL_LIKE, valueStart) ? bareSpan(text, valueStart) : null;
}

function findValue(text: string, assignment: Assignment): (Span & { quote?: string }) | null {
  const { name, quote, separator, valueStart } = assignment;
  const scheme = /authorization$/i.test(name) && matchAt(text, AUTH_SCHEME, valueStart);
  if (scheme) return bareSpan(text, valueStart + scheme[0].length);
  if (separator === ' ' && matchAt(text, PROSE_AFTER_FLAG, valueStart)) return null;
  if (!quote && separator.trim() === ':') return spanAfterColon(text, assignment);

  const quoted = quotedSpan(text, valueStart);
  if (quoted) return quoted;
  // The fields of an object have names of their own.
  if (text[valueStart] === '{') return null;
  if (!quote || separator.includes('=')) return bareSpan(text, valueStart);
  // After a quoted name, only a number is a bare value; anything else is `secret "x-token": not found`.
  const literal = matchAt(text, /-?\d{1,40}(?=[,}]|\r?\n|$)/y, valueStart);
  return literal && { ...literalSpan(text, valueStart), quote };
}

/** Redacts values that their names give away, in flags, variables, logfmt, JSON, YAML and URLs. */
export function redactNamedValues(text: string): string {
  let result = '';
  let copied = 0;
  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const assignment = readAssignment(text, match);
    const span = assignment && findValue(text, assignment);
    if (!assignment || !span) continue;
    // No value is read twice, which keeps the scan linear.
    NAME_END.lastIndex = span.end;
    if (isHarmless(assignment.name, text.slice(span.start, span.end))) continue;
    const quote = span.quote ?? '';
    result += text.slice(copied, span.start) + quote + REDACTED + quote;
    copied = span.end;
  }
  return result + text.slice(copied);
}
