import { formatBytes } from '../../text/format';
import { mayHoldKubectlOutput, parseKubectlOutput } from '../kubectl/parse';
import { UnreadableInput, type SavedFile, type SavedObjects } from '../saved';
import { limits } from './limits';
import { Logs } from './logs';
import { Paste, type PastedLine } from './paste';
import { createSavedRedactor } from './secrets';
import { linesOf, unreadable } from './text';

const yamlDocument = /^(?:apiVersion|kind|items):(?: \S{1,100})?$/;
const jsonDocument = /^[[\s]{0,20}\{\s{0,20}"(?:apiVersion|kind|items)"/;

/** Reads a log or kubectl's output, however it was saved. Throws `UnreadableInput` if it is neither. */
export async function readSavedFile(name: string, chunks: AsyncIterable<Uint8Array>): Promise<SavedFile> {
  const notes: string[] = [];
  const logs = new Logs();
  // The file is held until it proves too large to be anything but a log.
  const held: PastedLine[] = [];
  let size = 0;
  let isStreaming = false;

  const paste = new Paste((line) => {
    if (isStreaming) return logs.push(line);
    size += line.text.length + 1;
    // A copy: if the first lines themselves lived long, V8 would put all later ones in its old generation.
    if (held.push({ ...line }) <= limits.documentLines && size <= limits.documentChars) return;
    refuseDocument(name, held);
    isStreaming = true;
    for (const earlier of held.splice(0)) logs.push(earlier);
  });
  for await (const lines of linesOf(name, chunks, notes)) for (const line of lines) paste.push(line);
  paste.flush();

  const objects = isStreaming ? null : objectsIn(name, held);
  for (const line of held) if (!objects?.consumed.has(line.number)) logs.push(line);
  const read = logs.end(name);
  if (!objects && read.logs.length === 0)
    throw unreadable(name, 'it is empty, apart from blank lines or prompts');
  return { name, logs: read.logs, objects, notes: [...notes, ...read.notes] };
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

function refuseDocument(name: string, lines: PastedLine[]): void {
  const [first = '', second = '', third = ''] = lines
    .slice(0, 100)
    .map(({ text }) => text)
    .filter((text) => text.trim() !== '' && text !== '---' && !text.startsWith('#'));
  // A log may have one object to a line, but not one that fills the limit.
  const spansLines = first.length < 5 || first.length > limits.documentChars;
  const opening = [first, second, third].map((text) => text.slice(0, 100)).join('');
  if (!yamlDocument.test(first) && !(spansLines && jsonDocument.test(opening))) return;
  const limit = `${formatBytes(limits.documentChars)} or ${limits.documentLines.toLocaleString('en-US')} lines`;
  throw unreadable(name, `it is JSON or YAML of more than ${limit}; save one namespace or workload`);
}
