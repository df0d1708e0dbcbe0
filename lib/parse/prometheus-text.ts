import { matchAt } from './text';

export interface Sample {
  name: string;
  labels: Map<string, string>;
  /** Null for NaN and the infinities. */
  value: number | null;
}

const MAX_LINE_LENGTH = 8192;
const METRIC_NAME = /[A-Za-z_:][\w:]{0,255}/y;
const METADATA = /# (?:HELP|TYPE) [A-Za-z_:]/y;
const LABEL = / {0,4}(\w{1,255}) {0,4}= {0,4}"((?:[^"\\]|\\.)*)" {0,4},?/y;
const VALUE = /[ \t]{0,40}([\d.eE+-]{1,64}|NaN|[+-]?Inf)(?:[ \t]+-?[\d.]{1,30})?(?: # |$)/y;

function unescapeLabel(value: string): string {
  return value.replace(/\\(.)/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
}

function readSample(line: string, name: string): Sample | null {
  const labels = new Map<string, string>();
  let at = name.length;
  if (line[at] === '{') {
    at += 1;
    for (let label = matchAt(line, LABEL, at); label; label = matchAt(line, LABEL, at)) {
      labels.set(label[1] ?? '', unescapeLabel(label[2] ?? ''));
      at += label[0].length;
    }
    if (line[at] !== '}') return null;
    at += 1;
  }
  const digits = matchAt(line, VALUE, at)?.[1];
  if (digits === undefined) return null;
  const value = Number(digits);
  return { name, labels, value: Number.isFinite(value) ? value : null };
}

/**
 * Visits the samples of the wanted metrics, and says whether the text was in Prometheus's format.
 * Most of a scrape is histogram buckets, of which only the name is read.
 */
export function scanSamples(
  text: string,
  isWanted: (name: string) => boolean,
  visit: (sample: Sample) => void,
): boolean {
  let recognised = false;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const name = matchAt(text, METRIC_NAME, start)?.[0];
    if (name === undefined) {
      recognised ||= matchAt(text, METADATA, start) !== null;
      continue;
    }
    if ((recognised && !isWanted(name)) || end - start > MAX_LINE_LENGTH) continue;
    const sample = readSample(text.slice(start, end).trimEnd(), name);
    if (!sample) continue;
    // "error 404" has the form of a sample too.
    recognised ||= isWanted(name) || name.includes('_') || sample.labels.size > 0;
    if (isWanted(name)) visit(sample);
  }
  return recognised;
}
