import type { Mapping } from '../kubectl/well-typed';
import { entryOf, listOf, mappingAt, type ExportedEntry, type LogExport } from './export';
import { documentIn } from './json';

/** Fluent Bit wraps each line in a record that names its pod. The wrapper is taken off later, as Docker's is. */
function entryFrom(time: unknown, message: unknown, columns: Mapping): ExportedEntry[] {
  const record = typeof message === 'string' ? documentIn(message) : message;
  const labels = { ...columns, ...mappingAt(record, 'kubernetes') };
  return entryOf(time, labels, typeof message === 'object' ? JSON.stringify(message) : message);
}

function fromRow(row: Mapping): ExportedEntry[] {
  return entryFrom(row['@timestamp'] ?? row.timestamp, row['@message'] ?? row.message ?? row.log, row);
}

/** `aws logs filter-log-events` and `get-log-events`. */
const events: LogExport = {
  opening: /^\{[^]{0,4000}"events": ?\[\s*\{[^]*"(?:logStreamName|ingestionTime|timestamp)"/,
  read: (text) =>
    text.json().flatMap((answer) => listOf(answer.events).flatMap((event) => fromRow(mappingAt(event)))),
};

/** `aws logs get-query-results`. */
const results: LogExport = {
  opening: /^\{[^]{0,100}"results": ?\[\s*\[\s*\{\s*"field"/,
  read: (text) =>
    text
      .json()
      .flatMap((answer) => listOf(answer.results))
      .map((fields) => listOf(fields).map((each) => mappingAt(each)))
      .flatMap((fields) =>
        fromRow(Object.fromEntries(fields.map(({ field, value }) => [String(field), value]))),
      ),
};

const insightsJson: LogExport = {
  opening: /^\[\s*\{\s*"@timestamp": ?"[^]*"@message":/,
  read: (text) => text.json().flatMap(fromRow),
};

const csv: LogExport = {
  opening: /^(?=(?:.*,)?@?timestamp[,\n])(?:.*,)?(?:@?message|log)[,\n]/,
  read: (text) => text.csv().flatMap(fromRow),
};

export const cloudWatch: LogExport[] = [events, results, insightsJson, csv];
