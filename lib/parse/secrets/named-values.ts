import { indexOfPattern, matchAt } from '../text';
import { isHarmless, isPasswordName, isSecretName, NAME_ENDINGS, REDACTED } from './names';
import { opensError } from './prose';
import { bareSpan, literalSpan, quotedSpan, type ValueSpan } from './value-span';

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
const SEPARATORS = [
  // `{"name": "DB_PASSWORD", "value": …}`, in YAML, Go, JSON and XML.
  String.raw`,?\s{1,40}value(?:: |=)|, ?Value:|,\s{0,40}${QUOTE}value${QUOTE}: ?`,
  String.raw`\]? {0,8}(?:=>|=\\u003e|->|:=) {0,8}| {1,40}= {0,8}|=| {0,40}:[ \t]{0,60}`,
  // An XML element, with any attributes.
  String.raw`(?: [\w:]{1,40}=[^<>]{1,200})?(?:>|\\u003e)(?:<!\[CDATA\[)?`,
  ' is:? | ',
];
const NAME_END = new RegExp(`(${NAME_ENDINGS})(${QUOTE})?(${SEPARATORS.join('|')})`, 'gi');
const AUTH_SCHEME = /(?:Bearer|Basic|Token|Negotiate|ApiKey) (?=[^\s"'\\])/iy;
/** One word with a digit, a symbol or a capital inside it, as no word of a sentence has. */
const CREDENTIAL_LIKE = /(?=[^\s"']{0,60}(?:[\d!@#$%^*+&]|[a-z][A-Z]))[^\s"'([{</][^\s"']{5}/y;
/** A nested object, a block scalar, or kubectl's account of where the value comes from. */
const STRUCTURE =
  /<set to |[|>][+-]?(?:\r?\n|\\n|$)|(?:&[\w.]{0,60}|\w{1,30}\.\w{1,60})?\{(?:$|\s|\}(?:$|[\s,}])|\\*["']|\w{1,60}:\S)|\[(?:$|[\s\]{]|Bearer |Basic )/y;
const END_OF_ELEMENT = new RegExp(
  String.raw`(?:\]\]>)?(?:<|\\u003c)/[\w:.-]{0,60}(?:${NAME_ENDINGS})|[\r\n]|(?<!\\)"(?=[,}]|$)`,
  'gi',
);
const END_OF_SETTING = /[\r\n]|\\n|\\*"(?!\w)|[,;] | {1,8}[\w.-]{1,60}[:=]|[)}\]](?:$|[\s:,])/g;
const PROSE_AFTER_FLAG =
  /-|(?:is|was|has|must|should|can|cannot|not|or|and|to|for|in|with|when|if|flag|option|argument|needs|requires|required|missing|string)(?![\w-])/y;
const END_OF_LINE = /[\r\n]/g;

function readAssignment(text: string, match: RegExpExecArray): Assignment | null {
  const nameEnd = match.index + (match[1]?.length ?? 0);
  let nameStart = match.index;
  while (nameEnd - nameStart < MAX_NAME_LENGTH && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart -= 1;
  const separator = match[3] ?? '';

  // Go's JSON encoder writes the `&` of a query string as `\u0026`.
  const name = text.slice(nameStart, nameEnd).replace(/^u00(?:26|3c)/, '');
  if (!isSecretName(name)) return null;
  return { name, nameStart, quote: match[2] ?? '', separator, valueStart: match.index + match[0].length };
}

/** `name: value` is YAML, a header or a Go struct, but also the way that Go chains errors. */
function spanAfterColon(
  text: string,
  { name, nameStart, separator, valueStart }: Assignment,
): ValueSpan | null {
  const before = text.slice(Math.max(0, nameStart - 80), nameStart);
  const isPassword = isPasswordName(name);
  const quoted = quotedSpan(text, valueStart);
  if (!quoted && matchAt(text, STRUCTURE, valueStart)) return null;
  if (separator === ':') {
    const isAddress = !isPassword && /[.-]/.test(name) && matchAt(text, /\d{1,5}(?!\w)/y, valueStart);
    return /(?:^|[\s{[(,;"']|\\n)$/.test(before) && !isAddress
      ? (quoted ?? bareSpan(text, valueStart))
      : null;
  }
  const opensLine = /^[ \t-]*$/.test(before.slice(before.lastIndexOf('\n') + 1));
  // In a sentence, "secret: NAME" is nearly always a Secret object.
  if (!opensLine && /^(?:secret|credentials?|auth)$/i.test(name)) return null;
  if (quoted) return quoted;
  if (opensError(text, valueStart, before, isPassword)) return null;
  const word = bareSpan(text, valueStart);
  // A value that is alone on its line, or is a variable's, may hold spaces.
  if (opensLine && (isPassword || /^[A-Z\d_]+$|[Cc]ookie$/.test(name)) && word.end > word.start)
    return {
      start: valueStart,
      end: Math.max(
        word.end,
        indexOfPattern(text, /[Cc]ookie$/.test(name) ? END_OF_LINE : END_OF_SETTING, word.end),
      ),
    };
  return /^[A-Z\d_]+$/.test(name) && text[word.end] === ' '
    ? { start: valueStart, end: indexOfPattern(text, END_OF_SETTING, word.end) }
    : word;
}

/** In a sentence, only the look of the next word or a "using" before the name tells a value. */
function spanInSentence(text: string, { name, nameStart, quote, valueStart }: Assignment): ValueSpan | null {
  if (quote || matchAt(text, PROSE_AFTER_FLAG, valueStart)) return null;
  const quoted = quotedSpan(text, valueStart);
  if (name.startsWith('-')) return quoted ?? bareSpan(text, valueStart);
  const isUsed = /\b(?:using|with) $/i.test(text.slice(Math.max(0, nameStart - 7), nameStart));
  const looksIt = matchAt(text, CREDENTIAL_LIKE, valueStart) !== null;
  if (!isPasswordName(name))
    return isUsed && looksIt && !/secret|credential|auth/i.test(name) ? bareSpan(text, valueStart) : null;
  const isValue =
    looksIt ||
    (isUsed && !opensError(text, valueStart, '', true) && !matchAt(text, /auth|login/y, valueStart));
  return quoted ?? (isValue ? bareSpan(text, valueStart) : null);
}

function spanInElement(text: string, { nameStart, valueStart }: Assignment): ValueSpan | null {
  const isOpening =
    /(?:<|\\u003c)(?:\w{1,30}:)?$/.test(text.slice(Math.max(0, nameStart - 40), nameStart)) ||
    text.startsWith('u003c', nameStart);
  const end = indexOfPattern(text, END_OF_ELEMENT, valueStart);
  // Without its closing tag it is a placeholder in a usage text; with a tag inside, it has fields.
  const isClosed =
    /[<\\\]]/.test(text.charAt(end)) && !/^\s*<(\w+)>.*<\/\1>/.test(text.slice(valueStart, end));
  return isOpening && isClosed ? { start: valueStart, end } : null;
}

function findValue(text: string, assignment: Assignment): (ValueSpan & { quote?: string }) | null {
  const { name, nameStart, quote, separator, valueStart } = assignment;
  const scheme = /authorization$/i.test(name) && matchAt(text, AUTH_SCHEME, valueStart);
  if (scheme) return bareSpan(text, valueStart + scheme[0].length);
  if (/^ (?:is )?$/.test(separator)) return spanInSentence(text, assignment);
  if (/(?<![=-])(?:>|u003e|\[)$/.test(separator) && !separator.endsWith('=\\u003e'))
    return spanInElement(text, assignment);
  if (!quote && /^(?: is| *):\s*$/.test(separator)) return spanAfterColon(text, assignment);

  const quoted = quotedSpan(text, valueStart);
  if (quoted) return quoted;
  // The fields of an object have names of their own.
  if (text[valueStart] === '{' && matchAt(text, STRUCTURE, valueStart)) return null;
  const inQuery = /[?&]/.test(text.charAt(nameStart - 1)) || text.startsWith('u0026', nameStart);
  if (!quote || /[=>]/.test(separator)) return bareSpan(text, valueStart, inQuery);
  // After a quoted name, only a number is a bare value; anything else is `secret "x-token": not found`.
  const literal = matchAt(text, /-?\d{1,40}(?=[,}]|\r?\n|$)/y, valueStart);
  return literal && { ...literalSpan(text, valueStart), quote };
}

/** Redacts values that their names give away, in flags, variables, logfmt, JSON, YAML, XML and URLs. */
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
