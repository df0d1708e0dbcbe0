import type { SavedFile } from '../../saved';
import { readSavedFile } from '../read-file';

export const pod = 'loom-7c9f6d5b8-x2k4q';
export const startsAt = Date.UTC(2025, 2, 4, 9, 30);

type Rewrite = (lines: string[]) => string[];

const timeOf = (index: number): string => new Date(startsAt + index * 1000).toISOString();
const nanoTimeOf = (index: number): string => timeOf(index).replace('Z', '000123Z');

function each(rewrite: (line: string, index: number) => string): Rewrite {
  return (lines) => lines.map(rewrite);
}

/** What a container runtime adds. */
export const runtimeForms = {
  timestamps: each((line, index) => `${nanoTimeOf(index)} ${line}`),
  'short timestamps': each((line, index) => `${timeOf(index)} ${line}`),
  cri: each((line, index) => `${nanoTimeOf(index)} stderr F ${line}`),
  docker: each((line, index) =>
    JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: nanoTimeOf(index) }),
  ),
};

/** What a tool that shows several logs adds. */
export const toolForms = {
  prefix: each((line) => `[pod/${pod}/manager] ${line}`),
  stern: each((line) => `${pod} manager ${line}`),
  'stern with namespace': each((line) => `textile ${pod} manager ${line}`),
  compose: each((line) => `loom-1  | ${line}`),
  'container name': each((line) => `manager ${line}`),
  supervisor: each((line, index) => `loom[${40 + index}](${index % 2 ? 'out' : 'err'}): ${line}`),
  journal: each((line, index) => `Mar  4 09:30:${10 + (index % 50)} node-a loom[812]: ${line}`),
};

/** What a terminal, a chat or an issue adds. */
export const pasteForms = {
  colour: each((line) => `\x1b[0;33m${line}\x1b[0m\x1b[K`),
  indented: each((line) => `    ${line}`),
  quoted: each((line) => `> ${line}`.trimEnd()),
  'quoted twice and indented': each((line) => `> >   ${line}`),
  fenced: (lines) => ['```text', ...lines, '```'],
  prompted: (lines) => [`me@desk:~/ops$ kubectl logs ${pod}`, ...lines, 'me@desk:~/ops$ '],
} satisfies Record<string, Rewrite>;

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

function utf16(text: string, littleEndian: boolean): Uint8Array<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at += 1) view.setUint16(at * 2, text.charCodeAt(at), littleEndian);
  return new Uint8Array(view.buffer);
}

export async function gzip(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const stream = new Blob([bytes]).stream().pipeThrough(new CompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export const encodings = {
  lf: (lines) => utf8(`${lines.join('\n')}\n`),
  crlf: (lines) => utf8(lines.join('\r\n')),
  cr: (lines) => utf8(lines.join('\r')),
  'terminal crlf': (lines) => utf8(lines.join('\r\r\n')),
  bom: (lines) => utf8(`\ufeff${lines.join('\n')}`),
  'utf-16le': (lines) => utf16(`\ufeff${lines.join('\r\n')}`, true),
  'utf-16be': (lines) => utf16(`\ufeff${lines.join('\n')}`, false),
  gzip: (lines) => gzip(utf8(lines.join('\n'))),
  'gzip of utf-16': (lines) => gzip(utf16(`\ufeff${lines.join('\r\n')}`, true)),
} satisfies Record<string, (lines: string[]) => Uint8Array | Promise<Uint8Array>>;

export function readBytes(bytes: Uint8Array, chunkSize: number = 65536): Promise<SavedFile> {
  async function* chunks(): AsyncIterable<Uint8Array> {
    for (let at = 0; at < bytes.length; at += chunkSize)
      yield await Promise.resolve(bytes.subarray(at, at + chunkSize));
  }
  return readSavedFile('saved.txt', chunks());
}

export function readLines(lines: string[]): Promise<SavedFile> {
  return readBytes(encodings.lf(lines));
}

export function textsOf({ logs }: SavedFile): string[][] {
  return logs.map(({ log }) => log.lines().map(({ text }) => text));
}
