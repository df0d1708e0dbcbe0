import { entryOf, mappingAt, type ExportedEntry, type LogExport } from './export';
import { documentIn } from './json';

const json: LogExport = {
  opening: /^\[\s*\{\s*"line": ?"/,
  read: (text) =>
    text.json().flatMap((each) => entryOf(each.timestamp, mappingAt(each, 'fields'), each.line)),
};

const row = /^(\d{13})\t\d{4}-[\d:.TZ+ -]{10,40}\t(.*)$/;

/** Only the labels that all lines share are saved, so this may mix several containers. */
const plain: LogExport = {
  opening: /^(?:[A-Z][\w ]{1,40}: .*\n|\n){0,12}\d{13}\t\d{4}-/,
  read({ lines }) {
    const heading = lines.slice(0, 12).find((line) => line.startsWith('Common labels: '));
    const common = mappingAt(documentIn(heading?.replace('Common labels: ', '') ?? ''));
    const entries: ExportedEntry[] = [];
    for (const line of lines) {
      const [, time, text] = row.exec(line) ?? [];
      const last = entries.at(-1);
      if (time) entries.push(...entryOf(time, common, text));
      else if (last) last.text += `\n${line}`;
    }
    return entries;
  },
};

const csv: LogExport = {
  opening: /^(?=(?:.*,)?Time[,\n])(?:.*,)?Line[,\n]/,
  read: (text) =>
    text
      .csv()
      .flatMap((each) =>
        entryOf(each.tsNs ?? each.Time, { ...each, ...mappingAt(documentIn(each.labels ?? '')) }, each.Line),
      ),
};

/** The downloads of Grafana's Explore page. */
export const grafana: LogExport[] = [json, plain, csv];
