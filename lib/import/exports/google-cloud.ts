import type { Mapping } from '../kubectl/well-typed';
import { entryOf, mappingAt, type ExportedEntry, type LogExport } from './export';

/** The agent moves a record's level and time out of it. A text's severity tells only its channel. */
function entryFrom(
  { textPayload, severity, timestamp }: Mapping,
  payload: Mapping,
  labels: Mapping,
): ExportedEntry[] {
  if (Object.keys(payload).length === 0) return entryOf(timestamp, labels, textPayload);
  const level = typeof severity === 'string' && severity !== 'DEFAULT' ? severity.toLowerCase() : 'info';
  const { message, ...rest } = payload;
  const record = { level, ts: timestamp, ...('msg' in rest ? payload : { msg: message, ...rest }) };
  return entryOf(timestamp, labels, JSON.stringify(record));
}

const json: LogExport = {
  opening: /^\[?\s*\{(?=[^]*"insertId": ?")[^]*"(?:text|json)Payload":/,
  read: (text) =>
    text
      .json()
      .flatMap((each) =>
        entryFrom(each, mappingAt(each, 'jsonPayload'), mappingAt(each, 'resource', 'labels')),
      ),
};

function columnsUnder(prefix: string, row: Mapping): Mapping {
  const columns = Object.entries(row).filter(([name, value]) => name.startsWith(prefix) && value !== '');
  return Object.fromEntries(columns.map(([name, value]) => [name.slice(prefix.length), value]));
}

const csv: LogExport = {
  opening: /^(?=.*\btimestamp\b)(?:[\w.,/ -]*,)?(?:textPayload|jsonPayload\.)/,
  read: (text) =>
    text
      .csv()
      .flatMap((row) =>
        entryFrom(row, columnsUnder('jsonPayload.', row), columnsUnder('resource.labels.', row)),
      ),
};

/** The downloads of Logs Explorer, and `gcloud logging read --format=json`. */
export const googleCloud: LogExport[] = [json, csv];
