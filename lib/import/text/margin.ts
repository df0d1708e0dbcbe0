import { nearlyAll, startsRecord } from './record-start';

const quoteMark = /^ {0,8}>(?: |$|(?=>))/;
/** What a terminal viewer such as k9s draws on both sides. */
const frame = /^ {0,8}[│┃║] ?| {0,2000}[│┃║] {0,8}$/g;
const mostQuoteLevels = 4;

function sharedIndent(texts: string[]): string {
  let shared = /^[ \t]{0,200}/.exec(texts[0] ?? '')?.[0] ?? '';
  for (const text of texts) while (!text.startsWith(shared)) shared = shared.slice(0, -1);
  return shared;
}

function indentOf(texts: string[]): string {
  const rest = sharedIndent(texts.slice(1));
  // A selection often starts after the first line's indent. But a stack's frames are indented too.
  const lostFirst = texts.some((text, index) => index > 0 && startsRecord(text.slice(rest.length)));
  if (lostFirst && texts.length > 1) return rest;
  const shared = sharedIndent(texts);
  return texts.every((text) => text.startsWith('at ', shared.length)) ? '' : shared;
}

/** Learns the quoting and indentation that a paste put before every line, and returns their remover. */
export function learnMargin(sample: string[]): (text: string) => string {
  let texts = sample.filter((text) => text.trim() !== '');
  const isFramed = texts.filter((text) => /^ {0,8}[│┃║]/.test(text)).length > texts.length / 2;
  if (isFramed) texts = texts.map((text) => text.replace(frame, ''));
  let levels = 0;
  const isQuoted = (): boolean =>
    nearlyAll(texts.filter((text) => quoteMark.test(text)).length, texts.length);
  for (; levels < mostQuoteLevels && isQuoted(); levels += 1)
    texts = texts.map((text) => text.replace(quoteMark, '')).filter((text) => text.trim() !== '');
  const indent = indentOf(texts);

  return (line) => {
    let text = isFramed ? line.replace(frame, '') : line;
    for (let level = 0; level < levels; level += 1) text = text.replace(quoteMark, '');
    return indent && text.startsWith(indent) ? text.slice(indent.length) : text;
  };
}
