import { dsvFormat } from 'd3-dsv';

export type Row = Record<string, string | undefined>;

export interface Header {
  /** The index of its line. A spreadsheet may have put a title above it. */
  at: number;
  separator: string;
  names: string[];
}

const columnName = /^[\w@./ -]{1,100}$/;
const timeColumn = /^@?(?:time ?(?:stamp)?|date)$/i;
const textColumn = /message|payload|^(?:line|log|content)$/i;

/** The row that names a table's columns, if one of them holds times and another a log's text. */
export function headerIn(lines: string[]): Header | null {
  for (const [at, line] of lines.slice(0, 10).entries()) {
    const separator = /[,;\t]/.exec(line)?.[0];
    if (!separator) continue;
    const names = line.split(separator).map((name) =>
      name
        .trim()
        .replace(/^"(.*)"$/, '$1')
        .trim(),
    );
    const has = (column: RegExp): boolean => names.some((name) => column.test(name));
    if (names.every((name) => name === '' || columnName.test(name)) && has(timeColumn) && has(textColumn))
      return { at, separator, names };
  }
  return null;
}

export function rowsIn(lines: string[]): Row[] {
  const header = headerIn(lines);
  if (!header) return [];
  // The library's `parse` compiles a header into a function, which the page's security policy forbids.
  const rows = dsvFormat(header.separator).parseRows(lines.slice(header.at + 1).join('\n'));
  return rows.map((row) => Object.fromEntries(header.names.map((name, at) => [name, row[at]])));
}
