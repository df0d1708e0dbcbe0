import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { Document, ErrorCode } from 'yaml';
import { mistake, renderChart, type Parsed, type Path } from './mistake';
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
const template =
  /\{\{-?\s*(?:[$(]*\.(?:Values|Release|Chart)|(?:if|with|range|include|define|template|toYaml)\s)/;
const mostAliases = 10_000;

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

/** Reads one document as kubectl does: of two equal keys, the last one counts. */
export function parseYaml(file: string, { text, line }: Piece): Parsed {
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
  const lineAt = (offset: number): number =>
    line - 1 + lineCounter.linePos(Math.min(offset, text.length - 1)).line;
  const broken = (offset: number, reason: string = 'something is out of place'): Error =>
    mistake(
      file,
      lineAt(offset),
      template.test(text) ? `it is not YAML, and looks like a chart’s template; ${renderChart}` : reason,
    );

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
