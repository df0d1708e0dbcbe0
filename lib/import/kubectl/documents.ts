import { parseDocument } from 'yaml';
import { UnreadableInput, type NumberedLine } from '../saved';
import { readObjects } from './objects';
import { indentOf, startsSomethingElse, type Reading } from './reading';

const limits = { depth: 100, aliases: 100 };

const key = /^(?:- )?"?([a-zA-Z][\w./-]{0,80})"?:(?:\s|$)/;
/** Keys that may stand unindented: those of whole objects, and those where people cut a status. */
const ownKey =
  /^(?:apiVersion|kind|metadata|spec|status|items|data|stringData|binaryData|immutable|type|rules|subjects|roleRef|conditions|(?:initC|c)ontainer(?:s|Statuses)|containerID|image|imageID|name|ready|started|restartCount|state|lastState|waiting|running|terminated|exitCode|reason|message|note|phase|count|series|source|action|involvedObject|regarding|related|hostIPs?|podIPs?|qosClass|observedGeneration|\w{0,20}(?:Time|Timestamp|At|eplicas)|(?:reporting|deprecated)\w{1,20})$/;

export const documentMark =
  /(?:^|[\s{,])"?(?:apiVersion|[cC]ontainerStatuses|lastState|restartCount|involvedObject|lastTransitionTime)"?:|^\s{0,80}"?(?:waiting|terminated)"?:(?: \{)?$|"(?:waiting|terminated)": ?\{|\breason"?: ?"?(?:Failed(?:Create|Mount|Scheduling|Attach)|Unschedulable|OOMKilled|Unhealthy|Killing|Evicted|OutOf|UnexpectedAdmissionError|NodeAffinity|SysctlForbidden|ErrImage|ImagePullBackOff|InvalidImageName|CreateContainer)|^[\s-]{0,80}"?(?:message|note)"?: ["']?(?:pods \\?"\S{1,253}" is forbidden|0\/\d{1,6} nodes are|Failed to pull image|MountVolume\.)/;
const recordKey = /^"?(?:msg|level|severity|ts|time|@?timestamp|logger|log)"?:/;

function checkDepth(depth: number): void {
  if (depth > limits.depth)
    throw new UnreadableInput(`A document is nested more than ${limits.depth} levels deep.`);
}

/** The parser recurses, so depth is measured before it runs. */
function checkNesting(texts: string[]): void {
  const indents: number[] = [];
  let brackets = 0;
  for (const text of texts) {
    const indent = indentOf(text);
    while ((indents.at(-1) ?? -1) >= indent) indents.pop();
    indents.push(indent);
    checkDepth(indents.length + (/^(?:[-?] ){0,200}/.exec(text.trimStart())?.[0].length ?? 0) / 2);
    let quoted = false;
    for (let at = 0; at < text.length; at++) {
      const char = text[at];
      if (char === '\\') at++;
      else if (char === '"') quoted = !quoted;
      else if (!quoted && (char === '[' || char === '{')) checkDepth(++brackets);
      else if (!quoted && (char === ']' || char === '}')) brackets = Math.max(0, brackets - 1);
    }
  }
}

/** Indented JSON is YAML once its punctuation is gone, and then a cut does no harm. */
function withoutBrackets(texts: string[]): string[] {
  return texts.flatMap((text) => {
    const [margin, body] = [' '.repeat(indentOf(text)), text.trim().replace(/,$/, '')];
    if (/^[\]}]$/.test(body)) return [];
    if (/^[[{]$/.test(body)) return [`${margin}-`];
    return [/^"[^"]{0,300}":/.test(body) ? margin + body.replace(/: [[{]$/, ':') : `${margin}- ${body}`];
  });
}

/** Text that was cut at its start is several documents: a new one begins wherever it steps out. */
function piecesOf(texts: string[]): string[][] {
  const [first = '', second = ''] = texts;
  // Copying often drops the first line's indentation.
  const lostMargin = /^\S{1,90}: [^|>]/.test(first) && key.test(second.trimStart());
  const pieces: string[][] = [];
  for (const text of lostMargin ? [' '.repeat(indentOf(second)) + first, ...texts.slice(1)] : texts) {
    const head = pieces.at(-1)?.[0];
    const step = head === undefined ? -1 : indentOf(text) - indentOf(head);
    const leavesList = head?.trimStart().startsWith('-') && !text.trimStart().startsWith('-');
    const nextObject =
      text.trimStart().startsWith('apiVersion:') && head?.trimStart().startsWith('apiVersion:');
    if (step < 0 || (step === 0 && (leavesList || nextObject))) pieces.push([]);
    pieces.at(-1)?.push(text);
  }
  return pieces;
}

function parseYaml(texts: string[]): unknown {
  const document = parseDocument(texts.join('\n'), {
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'silent',
  });
  try {
    return document.toJS({ maxAliasCount: limits.aliases });
  } catch (error) {
    if (error instanceof Error && /alias count/i.test(error.message))
      throw new UnreadableInput(`A YAML document expands more than ${limits.aliases} aliases.`);
    // An alias whose anchor was cut off.
    return null;
  }
}

function valuesOf(texts: string[]): unknown[] {
  checkNesting(texts);
  try {
    return [JSON.parse(texts.join('\n'))];
  } catch {
    const isJson = texts.slice(0, 3).some((text) => /^\s*"\w{1,80}": /.test(text));
    return piecesOf(isJson ? withoutBrackets(texts) : texts).map(parseYaml);
  }
}

function isStructured(text: string): boolean {
  return /^(?:[[\]{}],?$|- |"\w{1,80}": )/.test(text) || ownKey.test(key.exec(text)?.[1] ?? '');
}

function spanEnd(lines: NumberedLine[], start: number): number {
  let end = start + 1;
  for (; end < lines.length; end++) {
    const text = lines[end]?.text ?? '';
    if (text === '}') return end + 1;
    if (text === '{' || text.trim() === '---') break;
    if (text !== '' && indentOf(text) === 0 && (!isStructured(text) || startsSomethingElse(text))) break;
  }
  return end;
}

function isLogRecord(texts: string[]): boolean {
  const margin = indentOf(texts[1] ?? '');
  return texts.some((text) => indentOf(text) === margin && recordKey.test(text.trimStart()));
}

/** How a status opens when jsonpath or `jq -c` prints it. */
const compactStatus =
  /^'?\[?\{ ?"(?:name|state|lastState|waiting|terminated|containerID|exitCode|conditions|containerStatuses|allocatedResources|image|lastProbeTime|lastTransitionTime|message|reason)":/;

const statusKey =
  /^(?:\d{1,3}|name|ready|started|restartCount|state|lastState|waiting|terminated|containerID|exitCode|signal|conditions|\w{1,20}(?:Statuses|Time|At|Resources)|image(?:ID)?|message|reason|type|status|phase|(?:host|pod)IPs?|qosClass|observedGeneration|resources|user|volumeMounts)$/;

/** The lines of the JSON value that opens here. A log's records have such keys too, but not only those. */
function compactSpan(lines: NumberedLine[], start: number): NumberedLine[] {
  let text = '';
  for (let at = start; at < Math.min(lines.length, start + 20); at++) {
    const next = lines[at]?.text ?? '';
    if (at > start && !/^\s/.test(next)) break;
    text += next;
    if (!/[}\]]'?$/.test(text) || !documentMark.test(text)) continue;
    try {
      const json = text.trim().replace(/^'|'$/g, '');
      if (!Object.keys(JSON.parse(json) as object).every((name) => statusKey.test(name))) break;
      return lines.slice(start, at + 1).map(({ number }, index) => ({ number, text: index ? '' : json }));
    } catch {
      // It may close on a later line.
    }
  }
  return [];
}

/** Reads the objects, Lists and pieces of them that the lines hold as JSON or YAML. */
export function readDocuments(lines: NumberedLine[], reading: Reading): void {
  for (let at = 0; at < lines.length; at++) {
    const first = lines[at]?.text.trim() ?? '';
    const compact = /^\{ ?"(?:apiVersion|kind|items)":/.test(first);
    const status = compactStatus.test(first) ? compactSpan(lines, at) : [];
    if (!compact && status.length === 0 && !isStructured(first)) continue;
    const span = status.length > 0 ? status : lines.slice(at, compact ? at + 1 : spanEnd(lines, at));
    at += span.length - 1;
    const texts = span
      .map(({ text }) => text.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)))
      .filter((text) => text.trim() !== '');
    if (!texts.some((text) => documentMark.test(text)) || isLogRecord(texts)) continue;
    if (readObjects(valuesOf(texts), span[0]?.number ?? 0, reading))
      for (const { number } of span) reading.consumed.add(number);
  }
}
