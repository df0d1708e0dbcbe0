import { REDACTED } from './names';

const MARK = 'PRIVATE KEY';
const BEGIN = /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/;
/** The body runs to the first character that cannot be in it: the END line's dashes, or a quote. */
const BLOCK = new RegExp(
  String.raw`(${BEGIN.source})((?:[\s\\nr]{0,40}(?:Proc-Type|DEK-Info): [\w,-]{1,80}){0,2}[A-Za-z\d+/=\s\\]*)`,
  'g',
);
const LONG_BASE64 = /[A-Za-z\d+/]{40,}={0,2}/g;
const BASE64_ONLY = /^[A-Za-z\d+/=]+$/;
/** Blank lines, PEM headers and other writers' lines may come between those of a key. */
const MAX_OTHER_LINES = 5;

function redactBlock(whole: string, begin: string, body: string, at: number, text: string): string {
  const isClosed = text.startsWith('-----END', at + whole.length);
  // An error may quote the BEGIN line alone.
  if (!isClosed && !/[A-Za-z\d+/]{20}/.test(body)) return whole;
  // Backslashes at the end escape the quote that follows, and line breaks keep line numbers true.
  let end = body.length;
  while (body[end - 1] === '\\') end -= 1;
  return begin + body.slice(0, end).replace(/\S[^\r\n]*/g, REDACTED) + body.slice(end);
}

/** Redacts the PEM private keys that lie within one text, with real or escaped line breaks. */
export function redactPrivateKeys(text: string): string {
  return text.includes(MARK) ? text.replace(BLOCK, redactBlock) : text;
}

/** Redacts the lines that follow a BEGIN line, until the key ends or plainly never came. */
export function createKeyBodyRedactor(): (line: string) => string {
  let linesLeft = 0;
  // Each line may carry a logger's prefix; the key's short last line is known only by its column.
  let column = 0;
  return (line) => {
    const wasInKey = linesLeft > 0;
    if (line.includes(MARK)) {
      const opens = BEGIN.test(line.slice(Math.max(0, line.lastIndexOf('-----END'))));
      linesLeft = opens ? MAX_OTHER_LINES : 0;
      column = 0;
      return wasInKey ? line.replace(LONG_BASE64, REDACTED) : line;
    }
    if (!wasInKey) return line;

    const long = line.search(LONG_BASE64);
    const tail = line.slice(column).trim().replace(/"}?$/, '');
    const isBody = long >= 0 || BASE64_ONLY.test(tail);
    linesLeft = isBody ? MAX_OTHER_LINES : linesLeft - 1;
    if (long < 0) return isBody ? line.slice(0, column) + line.slice(column).replace(tail, REDACTED) : line;
    column = long;
    return line.replace(LONG_BASE64, REDACTED);
  };
}
