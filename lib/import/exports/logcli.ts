import { rfc3339 } from '../formats/format';
import type { Mapping } from '../kubectl/well-typed';
import { entryOf, mappingAt, type ExportedEntry, type LogExport } from './export';

const labelSet = String.raw`\{(?:\w{1,100}="(?:[^"\\\n]|\\.){0,1000}"(?:, )?){0,100}\}`;
const row = new RegExp(`^(${rfc3339}) (${labelSet})(?: (.*))?$`);

function labelsIn(text: string): Mapping {
  return Object.fromEntries(
    [...text.matchAll(/(\w{1,100})="([^"]{0,300})"/g)].map(([, key = '', value]) => [key, value]),
  );
}

/** Its default output. The labels that all lines share are printed once, on standard error. */
const rows: LogExport = {
  opening: new RegExp(`^(?:.*(?:/loki/api/|Common labels: ).*\\n){0,4}${rfc3339} ${labelSet} `),
  read({ lines }) {
    const common = labelsIn(lines.slice(0, 5).find((line) => line.includes('Common labels: ')) ?? '');
    const entries: ExportedEntry[] = [];
    for (const line of lines) {
      const [, time, labels = '', text = ''] = row.exec(line) ?? [];
      const last = entries.at(-1);
      // It pads the labels to one width. A stack's frames are indented by tabs, which stay.
      if (time) entries.push(...entryOf(time, { ...common, ...labelsIn(labels) }, text.replace(/^ +/, '')));
      else if (last && !/\/loki\/api\/|Common labels: /.test(line)) last.text += `\n${line}`;
    }
    return entries;
  },
};

const jsonLines: LogExport = {
  opening: /^\{"labels": ?\{.*"line": ?"/,
  read: (text) =>
    text.json().flatMap((each) => entryOf(each.timestamp, mappingAt(each, 'labels'), each.line)),
};

export const logcli: LogExport[] = [rows, jsonLines];
