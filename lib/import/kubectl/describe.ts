import type { NumberedLine } from '../saved';
import { readDescribedObject } from './describe-object';
import type { Field } from './describe-containers';
import { parseEventRow } from './event-row';
import { indentOf, startsSomethingElse, type Reading } from './reading';

const labelled = /^([A-Za-z0-9][\w ./-]{0,70}):(?:\s+(.*))?$/;
const ownLabel =
  /^(?:Name|Namespace|Node|Status|Labels|Annotations|Controlled By|(?:Init )?Containers|Container ID|Image|Image ID|Ports?|Command|Args|State|Last State|Reason|Message|Exit Code|Started|Finished|Ready|Restart Count|Limits|Liveness|Readiness|Startup|Conditions|Replicas|Volumes):(?:\s|$)/;
const containerHeading = /^[a-z0-9-]{1,63}:$/;
const conditionRow = /^(?:Type\s{1,80}Status|-{4}\s|[A-Z][A-Za-z]{3,40}\s{1,80}(?:True|False|Unknown)\b)/;

/** Programs print "Reason:" and "Status:" too, so a block needs a line that only kubectl writes. */
export const describeMark =
  /^\s{0,80}(?:(?:Last )?State:\s{1,80}(?:Waiting|Running|Terminated)\s{0,80}$|Restart Count:\s|Controlled By:\s|Pod Template:|QoS Class:|Annotations:\s\s|Container ID:\s\s|Exit Code:\s{2,80}\d|Reason:\s{1,80}(?:OOMKilled|CrashLoopBackOff|ImagePullBackOff|ErrImage|InvalidImageName|CreateContainer|RunContainerError|StartError|ContainerCannotRun|Evicted)|PodScheduled\s{1,80}(?:True|False)|ReplicaFailure\s{1,80}True)/;

function belongs(text: string): boolean {
  const trimmed = text.trim();
  if (startsSomethingElse(text)) return false;
  const isLabel =
    /^[A-Z][a-zP-S][\w -]{0,70}:(?:\s|$)|^QoS |^(?:cpu|memory|ephemeral-storage): /.test(trimmed) &&
    !/^\w{0,40}(?:Error|Exception):/.test(trimmed);
  return indentOf(text) > 0 || isLabel || containerHeading.test(trimmed) || conditionRow.test(trimmed);
}

/** The kubelet keeps at most 80 lines of a log as the message. */
function exitCodeAfter(lines: NumberedLine[], message: number): number {
  const after = lines.slice(message + 1, message + 85);
  const next = after.findIndex(({ text }) => /^\s{1,80}(?:Exit Code|Last State|Ready|Message):/.test(text));
  return after[next]?.text.includes('Exit Code:') ? message + 1 + next : -1;
}

/** A few stray lines between two of describe's own are a wrapped or unindented value. */
function blockEnd(lines: NumberedLine[], start: number, taken: Set<number>): number {
  let end = start + 1;
  for (let at = end; at < lines.length && at - end < 12; at++) {
    const { text = '', number = 0 } = lines[at] ?? {};
    // A termination message may be a log's tail, printed without indentation up to the exit code.
    const exit = /^\s{1,80}Message:/.test(text) ? exitCodeAfter(lines, at) : -1;
    if (exit > 0) {
      [at, end] = [exit, exit + 1];
      continue;
    }
    if (taken.has(number) || /^\s*Events:/.test(text) || parseEventRow(text, number)) break;
    if (indentOf(text) === 0 && startsSomethingElse(text)) break;
    if (text.trim() !== '' && (at === end ? belongs(text) : ownLabel.test(text.trim()))) end = at + 1;
  }
  return end;
}

function fieldOf({ number, text }: NumberedLine): Field {
  const [, label = '', value = ''] = labelled.exec(text.trim()) ?? [];
  return { line: number, indent: indentOf(text), label, value, text: text.trim() };
}

/** Reads what `kubectl describe` prints above each object's events. */
export function readDescribed(lines: NumberedLine[], reading: Reading): void {
  const objects: Field[][] = [];
  for (let at = 0; at < lines.length; at++) {
    const { text = '', number = 0 } = lines[at] ?? {};
    const opens = [ownLabel, containerHeading, conditionRow].some((form) => form.test(text.trim()));
    if (!opens || reading.consumed.has(number)) continue;
    const block = lines.slice(at, blockEnd(lines, at, reading.consumed));
    at += block.length - 1;
    if (!block.some((line) => describeMark.test(line.text))) continue;
    const fields = block.map(fieldOf);
    for (const [index, field] of fields.entries()) {
      // A ConfigMap volume has an indented "Name:" of its own.
      const isNew =
        field.label === 'Name' && (index === 0 || field.indent === 0) && fields[index - 1]?.label !== 'Type';
      if (isNew || objects.length === 0) objects.push([]);
      objects.at(-1)?.push(field);
      reading.consumed.add(field.line);
    }
  }
  for (const fields of objects) readDescribedObject(fields, reading);
}
