import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Document, ErrorCode } from 'yaml';
import { mistake, renderChart, type Parsed, type Path } from './mistake';
import { lastOpening, reindent } from './reindent';
import { kubectlScalars } from './scalars';
import type { Piece } from './split';

/** The parser's own messages may quote the text. */
const reasons: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash in double quotes starts no known escape',
  BAD_INDENT: 'the indentation is wrong, or a bracket is not closed',
  BAD_SCALAR_START: 'a value that starts with this character needs quotes',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is wrong, or a value with ": " needs quotes',
  MISSING_CHAR: 'a quote, bracket, comma, colon or dash is missing',
  MULTILINE_IMPLICIT_KEY: 'a colon is missing, or the indentation is wrong',
  TAB_AS_INDENT: 'it is indented with a tab',
};
/** Causes that the parser would report as something else. */
const signs: [RegExp, string][] = [
  [
    /\{\{-?\s*(?:[$(]*\.(?:Values|Release|Chart)|(?:if|with|range|include|define|template|toYaml)\s)/,
    `it is not YAML, and looks like a chart’s template; ${renderChart}`,
  ],
  [/^```/m, 'it is inside a Markdown fence; remove the lines with ```'],
  [/^\/\//m, 'a comment starts with //, which neither YAML nor JSON allows'],
  [/^ *(?:[\w-]+:)?\u00a0/m, 'it has no-break spaces, as text copied from a web page does'],
];
const mostAliases = 10_000;
const mostRepairs = 100;

interface Reading {
  text: string;
  document: Document;
  lineCounter: LineCounter;
}

function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.findLast(({ key }) => isScalar(key) && key.value === step)
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

/** An open quote is noticed only where its text ends, which may be far below the mistake. */
function startOfOpenQuote(document: Document, offset: number): number {
  let start = offset;
  visit(document, {
    Scalar: (_, { type, range }) => {
      if (type?.startsWith('QUOTE') && range?.[1] === offset) start = range[0];
    },
  });
  return start;
}

function offsetOfBadAlias(document: Document): number | null {
  const anchors = new Set<string | undefined>();
  let offset: number | null = null;
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias: (_, { source, range }) => {
      if (!anchors.has(source)) offset ??= range?.[0] ?? 0;
    },
  });
  return offset;
}

function parse(text: string): Reading {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    schema: 'failsafe',
    customTags: kubectlScalars,
    merge: true,
    uniqueKeys: false,
    strict: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  return { text, document, lineCounter };
}

/** Lines keep their numbers. */
function parseLeniently(text: string): Reading {
  let reading = parse(text);
  let previous = -1;
  for (let repairs = 0; repairs < mostRepairs; repairs++) {
    const offset = reading.document.errors[0]?.pos[0];
    if (offset === undefined) return reading;
    const start = lastOpening(reading.document, offset) ?? -1;
    const repaired = start > previous ? reindent(reading.text, start, offset) : null;
    if (repaired === null) return reading;
    [reading, previous] = [parse(repaired), start];
  }
  return reading;
}

/** Reads one document as kubectl does: of two equal keys, the last one counts. */
export function parseYaml(file: string, { text: given, line }: Piece): Parsed {
  const { text, document, lineCounter } = parseLeniently(given);
  const lineAt = (offset: number): number =>
    line - 1 + lineCounter.linePos(Math.min(offset, text.length - 1)).line;
  const broken = (offset: number, reason: string = 'something is out of place'): Error =>
    mistake(file, lineAt(offset), signs.find(([sign]) => sign.test(text))?.[1] ?? reason);

  const [error] = document.errors;
  if (error) throw broken(startOfOpenQuote(document, error.pos[0]), reasons[error.code]);
  // `name: {{ .Values.name }}` is valid YAML: a map whose key is a map.
  if (text.includes('{{')) {
    visit(document, {
      Pair: (_, { key }) => {
        if (isMap(key)) throw broken(key.range?.[0] ?? 0, 'a {{ placeholder }} is not filled in');
      },
    });
  }
  try {
    const value: unknown = document.toJS({ maxAliasCount: mostAliases });
    // Throws if an alias is inside its own anchor.
    if (text.includes('&')) JSON.stringify(value);
    return { value, lineOf: (path) => lineAt(offsetOf(document, path)) };
  } catch {
    const offset = offsetOfBadAlias(document);
    throw offset === null
      ? broken(0, 'this document merges what is not a map, or its aliases expand too far')
      : broken(offset, 'an alias names no anchor; a value that starts with * needs quotes');
  }
}
