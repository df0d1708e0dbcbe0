import { formatBytes } from '../../text/format';
import { isUnknownExport, opensExport, readExport } from '../exports/read-export';
import { describeMark } from '../kubectl/describe';
import { mayHoldKubectlOutput, parseKubectlOutput } from '../kubectl/parse';
import { UnreadableInput, type SavedFile, type SavedObjects } from '../saved';
import type { Chunks } from './bytes';
import { limits } from './limits';
import { Logs } from './logs';
import { Paste, type PastedLine } from './paste';
import type { Prompt } from './prompt';
import { createSavedRedactor } from './secrets';
import { EmptyInput, linesOf, unreadable } from './text';

const yamlDocument = /^(?:apiVersion|kind|items):(?: \S{1,100})?$/;
const jsonDocument = /^[[\s]{0,20}\{\s{0,20}"(?:apiVersion|kind|items)"/;

export interface ReadOptions {
  /** Whose log the file is, when its path tells. */
  owner?: Prompt;
  /** Sees the file's bytes once they are decompressed. */
  meter?: (chunks: Chunks) => Chunks;
}

/** Reads a log or kubectl's output, however it was saved. Throws `UnreadableInput` if it is neither. */
export async function readSavedFile(
  name: string,
  chunks: Chunks,
  { owner, meter }: ReadOptions = {},
): Promise<SavedFile> {
  const notes: string[] = [];
  const logs = new Logs();
  // The file is held until it proves too large to be anything but a log.
  const held: PastedLine[] = [];
  let size = 0;
  let room: { chars: number; lines: number } = { chars: limits.documentChars, lines: limits.documentLines };
  let isStreaming = false;
  let isOfBundle = false;
  let objects: SavedObjects | null = null;

  const release = (): void => {
    for (const line of held.splice(0)) if (!objects?.consumed.has(line.number)) logs.push(line);
  };
  const overflow = (): void => {
    const form = opensExport(held) ? 'a log export' : documentForm(held);
    if (form && form !== 'YAML' && room !== limits.large) return void (room = limits.large);
    const limit = `${formatBytes(room.chars)} or ${room.lines.toLocaleString('en-US')} lines`;
    if (form) throw unreadable(name, `it is ${form} of more than ${limit}; save one namespace or workload`);
    if (held.slice(0, limits.sampleLines).some(({ text }) => describeMark.test(text))) {
      objects = objectsIn(name, held);
      notes.push(`whyz looked for kubectl’s output only in the first ${limit} of ${name}.`);
    }
    isStreaming = true;
    release();
  };
  const paste = new Paste((line) => {
    const { isCertain } = line.stretch.prompt;
    isOfBundle ||= isCertain;
    if (isStreaming || isCertain) return logs.push(line);
    size += line.text.length + 1;
    // A copy: if the first lines themselves lived long, V8 would put all later ones in its old generation.
    if (held.push({ ...line }) > room.lines || size > room.chars) overflow();
  }, owner);
  for await (const lines of linesOf(name, chunks, notes, meter)) for (const line of lines) paste.push(line);
  paste.flush();

  const exported = readExport(held);
  if (exported.length > 0) {
    for (const line of exported) logs.push(line);
    notes.push(`${name} is a log export. A line’s number is its place in its container’s log, oldest first.`);
  } else {
    objects ??= objectsIn(name, held);
    if (!objects && isUnknownExport(held))
      notes.push(
        `whyz does not understand the format of ${name}, or it is cut short. It was read as plain lines, which may hide a failure. Save the log’s own lines, oldest first.`,
      );
    release();
  }
  const read = logs.end(name);
  if (!objects && read.logs.length === 0 && read.notes.length === 0)
    throw new EmptyInput(`Cannot read ${name}: it is empty, apart from blank lines or prompts.`);
  return { name, logs: read.logs, objects, notes: [...notes, ...read.notes], isOfBundle };
}

function objectsIn(name: string, lines: PastedLine[]): SavedObjects | null {
  if (!mayHoldKubectlOutput(lines)) return null;
  const redact = createSavedRedactor();
  try {
    return parseKubectlOutput(lines.map(({ number, text }) => ({ number, text: redact(text) })));
  } catch (error) {
    if (!(error instanceof UnreadableInput)) throw error;
    const cause = error.message
      .replace(/\.$/, '')
      .replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase());
    throw unreadable(name, cause);
  }
}

function documentForm(lines: PastedLine[]): 'JSON' | 'YAML' | null {
  const [first = '', second = '', third = ''] = lines
    .slice(0, 100)
    .map(({ text }) => text)
    .filter((text) => text.trim() !== '' && text !== '---' && !text.startsWith('#'));
  if (yamlDocument.test(first)) return 'YAML';
  // A log may have one object to a line, but not one that fills the limit.
  const spansLines = first.length < 5 || first.length > limits.documentChars;
  const opening = [first, second, third].map((text) => text.slice(0, 100)).join('');
  return spansLines && jsonDocument.test(opening) ? 'JSON' : null;
}
