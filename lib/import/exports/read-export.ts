import { isMapping, type Mapping } from '../kubectl/well-typed';
import type { NumberedLine } from '../saved';
import { plainText, type PastedLine } from '../text/paste';
import { noPrompt } from '../text/prompt';
import type { ExportedEntry, ExportText } from './export';
import { documentIn } from './json';
import { logExports } from './registry';
import { headerIn, rowsIn } from './table';

const openingChars = 16 * 1024;

/** People note above an export where it is from. */
function withoutComments(lines: NumberedLine[]): NumberedLine[] {
  return lines.slice(
    Math.max(
      0,
      lines.findIndex(({ text }) => !/^\s*(?:#|\/\/)/.test(text)),
    ),
  );
}

function openingOf(lines: NumberedLine[]): string {
  const texts = withoutComments(lines.slice(0, 200)).map(({ text }) => text.slice(0, openingChars));
  const header = headerIn(texts);
  return (header ? `${header.names.join(',')}\n` : texts.join('\n')).trimStart().slice(0, openingChars);
}

function exportText(lines: string[]): ExportText {
  return {
    lines,
    json: (): Mapping[] => [documentIn(lines.join('\n')) ?? lines.map(documentIn)].flat().filter(isMapping),
    csv: () => rowsIn(lines),
  };
}

/** Entries of the same millisecond keep the order in which they were written. */
function oldestFirst(entries: ExportedEntry[]): ExportedEntry[] {
  const isNewestFirst = (entries[0]?.at ?? 0) > (entries.at(-1)?.at ?? 0);
  const ordered = isNewestFirst ? entries.toReversed() : entries;
  return entries.some(({ at }) => at === null)
    ? ordered
    : ordered.toSorted((a, b) => (a.at ?? 0) - (b.at ?? 0));
}

export function opensExport(lines: NumberedLine[]): boolean {
  const start = openingOf(lines);
  return logExports.some(({ opening }) => opening.test(start));
}

/** The lines of a log store's export, container by container and oldest first. None for any other text. */
export function readExport(lines: NumberedLine[]): PastedLine[] {
  const start = openingOf(lines);
  const entries = logExports
    .find(({ opening }) => opening.test(start))
    ?.read(exportText(withoutComments(lines).map(({ text }) => text)));
  const logs = new Map<string, PastedLine[]>();
  for (const { at, owner, text } of oldestFirst(entries ?? [])) {
    const key = JSON.stringify(owner);
    const log = logs.get(key) ?? [];
    logs.set(key, log);
    const stretch = log[0]?.stretch ?? { prompt: { ...noPrompt, ...owner, isCertain: true } };
    for (const line of text.replace(/\r?\n$/, '').split(/\r?\n/))
      log.push({ number: log.length + 1, at, text: plainText(line), stretch });
  }
  return [...logs.values()].flat();
}

const listOfRecords =
  /^(?:\[\s*\{\s*"|\{[^]{0,2000}?"(?:hits|data|results?|logs|entries|events|rows|records)": ?\[\s*[[{])/;

/** Whether text that no format read looks like an export, and not like a log. */
export function isUnknownExport(lines: NumberedLine[]): boolean {
  const start = openingOf(lines);
  if (headerIn([start.split('\n', 1).join('')])) return true;
  // A log has one whole record to a line, and more than one of them.
  const [first = '', second = ''] = lines.slice(0, 200).flatMap(({ text }) => text.trim() || []);
  if (second !== '' && documentIn(first) !== undefined) return false;
  return listOfRecords.test(start) || opensExport(lines);
}
