import { isMapping, type Mapping } from '../kubectl/well-typed';
import type { LogOwner } from '../text/prompt';
import type { Row } from './table';

/** One entry of a log store. */
export interface ExportedEntry {
  at: number | null;
  owner: LogOwner;
  text: string;
}

/** A file's lines, and what they hold as JSON or CSV. Each is parsed when it is first asked for. */
export interface ExportText {
  lines: string[];
  /** The elements of one array, one object, or an object to a line. */
  json(): Mapping[];
  csv(): Row[];
}

/** What a log store gives for download. Its entries may come in any order. */
export interface LogExport {
  /** Tried on a file's start, or a table's column names, so that no ordinary log is parsed as a whole. */
  opening: RegExp;
  /** None if the text is not in this format after all. */
  read(text: ExportText): ExportedEntry[];
}

export function mappingAt(value: unknown, ...keys: string[]): Mapping {
  const found = keys.reduce((inner, key) => (isMapping(inner) ? inner[key] : null), value);
  return isMapping(found) ? found : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A date, which is in UTC unless it says otherwise, or milliseconds or finer since 1970. */
function timeOf(value: unknown): number | null {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  if (/^\d{13,19}$/.test(text)) return Number(text.slice(0, 13));
  if (!/^\d{4}-\d\d-\d\d[T ]/.test(text)) return null;
  return (
    Date.parse(
      text.replace(' ', 'T') + (/:\d\d:[\d.]+$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? 'Z' : ''),
    ) || null
  );
}

/** Collectors spell the same three labels in several ways. */
export function ownerIn(given: Mapping): LogOwner {
  const labels = Object.fromEntries(Object.entries(given).map(([key, value]) => [key.toLowerCase(), value]));
  const find = (part: string): string | null =>
    [part, `${part}_name`, `k8s_${part}_name`, `kubernetes_${part}_name`, `kubernetes.${part}_name`]
      .map((key) => labels[key])
      .find((name): name is string => typeof name === 'string' && /^[a-z\d][a-z\d.-]{0,252}$/.test(name)) ??
    null;
  return { namespace: find('namespace'), pod: find('pod'), container: find('container') };
}

export function entryOf(time: unknown, labels: Mapping, text: unknown): ExportedEntry[] {
  return typeof text === 'string' ? [{ at: timeOf(time), owner: ownerIn(labels), text }] : [];
}
