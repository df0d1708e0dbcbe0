import { mappingAt, ownerIn } from '../exports/export';
import { plainText } from '../text/paste';
import { byOneLine, takeTime, type Peeled, type SavedFormat } from './format';

const cutDockerLine = /^\{"log": ?"((?:[^"\\\n]|\\["\\/bfnrt]|\\u[\da-f]{4}){0,20000})/;
/** Docker splits a line at 16 KiB, which may be as few characters as this. */
const shortestDockerPart = 4096;

function dockerFields(text: string): Record<string, unknown> | null {
  try {
    const fields = JSON.parse(text) as Record<string, unknown>;
    return fields.stream === 'stdout' || fields.stream === 'stderr' ? fields : null;
  } catch {
    const kept = cutDockerLine.exec(text)?.[1];
    return kept === undefined ? null : { log: JSON.parse(`"${kept.replaceAll('\t', '\\t')}"`) as string };
  }
}

function peel(line: Peeled): boolean {
  if (!line.text.startsWith('{') || !line.text.includes('"log":')) return false;
  const fields = dockerFields(line.text);
  if (typeof fields?.log !== 'string') return false;
  // Fluent Bit keeps the runtime's own mark of a split line, and adds the pod.
  if (fields.kubernetes) line.origin = ownerIn(mappingAt(fields, 'kubernetes'));
  line.partial = fields._p
    ? fields._p === 'P'
    : !fields.log.endsWith('\n') && fields.log.length >= shortestDockerPart;
  line.text = plainText(fields.log.replace(/\n$/, ''));
  takeTime(line, fields.time);
  line.channel = typeof fields.stream === 'string' ? fields.stream : '';
  return true;
}

export const dockerJson: SavedFormat = { peel, isProven: byOneLine };
