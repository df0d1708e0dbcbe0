import { textOf, timeOf } from '../../kube/raw';
import type { EventDraft } from './reading';
import { workloadKinds } from '../../kube/kinds/registry';

/** How the messages of each reason begin. A line with few columns is an event only if it fits. */
const openings: Record<string, RegExp> = {
  Scheduled: /^Successfully assigned /,
  FailedScheduling:
    /^(?:0\/\d{1,6} nodes are available|[Nn]o nodes (?:are )?available|pod has unbound |running \w{0,20} ?plugin)/,
  Pulling: /^[Pp]ulling image "/,
  Pulled: /^(?:Successfully pulled image "|Container image ")/,
  Created: /^(?:Created container|Container created)/,
  Started: /^(?:Started container|Container started)/,
  Killing:
    /^(?:(?:Init c|C)ontainer \S{1,63} failed \w{1,9} probe|Stopping container|Killing container with)/,
  Unhealthy: /^(?:Liveness|Readiness|Startup) probe (?:failed|errored)/,
  BackOff: /^Back-off (?:restarting failed|pulling image)/,
  Failed:
    /^(?:Failed to pull image "|Failed to (?:start|create) container with|Error: (?:ErrImage|ImagePullBackOff|InvalidImageName))/,
  InspectFailed: /^Failed to (?:apply default image tag|inspect image) "/,
  FailedMount: /^(?:MountVolume\.\w{1,30} failed|Unable to (?:attach or )?mount volumes)/,
  FailedAttachVolume: /^(?:AttachVolume\.\w{1,30} failed|Multi-Attach error)/,
  FailedCreatePodSandBox: /^Failed (?:to )?create pod sandbox/,
  SandboxChanged: /^Pod sandbox changed/,
  NetworkNotReady: /^network is not ready: /,
  FailedCreate: /^(?:Error creating: |create Pod \S{1,253} in StatefulSet )/,
  SuccessfulCreate: /^Created pod: /,
  Evicted: /^(?:The node was low on resource|The node had condition)/,
};
const otherReasons =
  /^(?:ErrImageNeverPull|FailedMapVolume|FailedSync|FailedPostStartHook|UnexpectedAdmissionError|OutOf[a-z]{3,20})$/;
const normalReasons = /^(?:Scheduled|Pulling|Pulled|Created|Started|Killing|SandboxChanged|Successful\w+)$/;

const kinds = [
  'Pod',
  'ReplicaSet',
  'ReplicationController',
  'Node',
  'Job',
  ...workloadKinds.map(({ kind }) => kind),
];
const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, y: 31_536_000_000 };

const age = /^(?:\d{1,4}[smhdy]){1,3}$/;
const date = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d)$/;
const unset = /^<(?:unknown|invalid|nil|none)>$/;
const source = /^\{?(?:kubelet|[a-z-]{1,40}-(?:scheduler|controller|autoscaler)|multus),?\}?$/;
const object = /^([A-Za-z]{3,40})(?:\.[a-z0-9.]{1,60})?\/([a-z0-9][a-z0-9.:-]{0,252})$/;
const eventName = /^([a-z0-9.-]{1,253})\.[0-9a-f]{16}$/;
const bareName = /^(?!(?:info|warn|warning|error|debug|fatal|stdout|stderr)$)[a-z0-9][a-z0-9.-]{0,252}\}?$/;
const fieldPath = /^spec\.\w{1,30}\{([^}]{1,63})\}$/;

function ageMs(text: string): number {
  const terms = [...text.matchAll(/(\d{1,4})([smhdy])/g)];
  return terms.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (unitMs[unit] ?? 0), 0);
}

function isReason(word: string): boolean {
  return Object.hasOwn(openings, word) || otherReasons.test(word);
}

/** A table from a dashboard or in Markdown has bars between its cells. */
function withoutBars(text: string): string {
  const cells = text.split(/[|│]/).map((cell) => cell.trim());
  return cells.length > 2 && cells.some(isReason) ? cells.filter(Boolean).join('  ') : text;
}

/** Wide and custom columns can follow the message. */
function messageLast(text: string): string {
  const cells = text.split(/\s{2,}|\t/);
  const isColumn = (cell: string): boolean =>
    isReason(cell) ||
    [age, date, unset, source, object, eventName, /^(?:\d{1,9}|Normal|Warning)$/].some((form) =>
      form.test(cell),
    );
  const at = cells.findLastIndex((cell) => !isColumn(cell));
  if (!cells[at]?.includes(' ')) return text;
  return [...cells.slice(0, at), ...cells.slice(at + 1), cells[at]].join('  ');
}

interface Columns {
  type?: 'Normal' | 'Warning';
  reason?: string;
  kind?: string;
  name?: string;
  container?: string;
  source?: string;
  count?: number;
  ages: number[];
  dates: number[];
  words: string[];
}

/** Tells a column by its looks, as headers are often missing. False once the message begins. */
function takeColumn(row: Columns, word: string, previous: string, standsAlone: boolean): boolean {
  const [, kind, name] = object.exec(word) ?? [];
  if (age.test(word)) row.ages.push(ageMs(word));
  else if (/^\(x\d{1,9}$/.test(word)) row.count = Number(word.slice(2));
  else if (previous === 'over' && word.endsWith(')'))
    row.ages.push(...(/\d/.test(word) ? [ageMs(word)] : []));
  else if (unset.test(word) || (word === 'over' && previous.startsWith('(x'))) return true;
  else if (date.test(word)) row.dates.push(timeOf(word) ?? 0);
  else if (!row.type && (word === 'Normal' || word === 'Warning')) row.type = word;
  else if (!row.reason && (isReason(word) || (previous === row.type && /^[A-Z]\w{1,60}$/.test(word))))
    row.reason = word;
  else if (!row.source && source.test(word)) row.source = word;
  else if (previous === row.source && /^\{|,$/.test(previous)) return true;
  else if (fieldPath.test(word)) row.container = fieldPath.exec(word)?.[1];
  else if (kind && !row.kind) {
    row.kind = kinds.find((each) => each.toLowerCase() === kind.toLowerCase()) ?? kind;
    row.name = name;
  } else if (eventName.test(word)) row.name ??= eventName.exec(word)?.[1];
  else if (row.reason && !standsAlone) return false;
  else if (kinds.includes(word)) row.kind ??= word;
  else if (/^\d{1,9}$/.test(word)) row.count ??= Number(word);
  else if (bareName.test(word)) row.words.push(word);
  else return false;
  return true;
}

/** The reason of the events whose message begins like this one. */
export function reasonFitting(message: string): string | undefined {
  return Object.keys(openings).find((reason) => openings[reason]?.test(message));
}

export function typeOfReason(reason: string): EventDraft['type'] {
  return normalReasons.test(reason) ? 'Normal' : 'Warning';
}

function reasonOf(row: Columns, message: string): string | null {
  const fitting = reasonFitting(message);
  if (row.reason) {
    const marks = [row.type, row.source, row.kind, row.ages[0], isReason(row.reason) || undefined];
    const compound = isReason(row.reason) && /[a-z][A-Z]/.test(row.reason);
    const enough = row.type && (row.source || row.kind || compound || message.startsWith('Error: ')) ? 2 : 3;
    if (fitting === row.reason || marks.filter((mark) => mark !== undefined).length >= enough)
      return row.reason;
    return null;
  }
  if (row.source === 'kubelet' && message.startsWith('Error: ')) return 'Failed';
  // A program may log the same words, after its own timestamp or prefix.
  const bare =
    row.dates.length + row.words.length === 0 &&
    (!normalReasons.test(fitting ?? '') || message.endsWith('probe, will be restarted'));
  return row.source || row.kind || row.type || (bare && fitting !== 'Unhealthy') ? (fitting ?? null) : null;
}

function split(text: string): { row: Columns; message: string } {
  const row: Columns = { ages: [], dates: [], words: [] };
  let rest = text;
  let previous = '';
  for (let taken = 0; taken < 18; taken++) {
    const [cell, word = '', gap = ''] = /^(\S{1,320})(\s{1,400})/.exec(rest) ?? [];
    const opensMessage = !row.reason && Object.values(openings).some((opening) => opening.test(rest));
    if (!cell || opensMessage) break;
    // What stands before a count is an age, even if the paste has damaged it.
    const isAge = /^\(x\d{1,9} over /.test(rest.slice(cell.length)) || /^\d\w{1,10}\)$/.test(word);
    if (!takeColumn(row, word, previous, gap !== ' ') && !isAge) break;
    previous = word;
    rest = rest.slice(cell.length);
  }
  return { row, message: rest.replace(/^\(combined from similar events\): /, '') };
}

/** One row of any table of events that kubectl prints, or null. */
export function parseEventRow(text: string, line: number): EventDraft | null {
  const { row, message } = split(messageLast(withoutBars(text.trim().slice(0, 8192))));
  const reason = reasonOf(row, message);
  if (reason === null) return null;
  const dates = row.dates.filter((at) => at > 0);
  // A bare word is a namespace beside an object's name, and otherwise that name.
  const name = row.name ?? row.words.findLast((word) => word.includes('-') && !row.source) ?? '';
  return {
    line,
    namespace: row.name && text.trimStart().startsWith(`${row.words[0]} `) ? (row.words[0] ?? '') : '',
    about: { kind: row.kind ?? '', name, uid: null, container: row.container ?? null },
    type: row.type ?? typeOfReason(reason),
    reason,
    message: textOf(message) ?? '',
    count: row.count || 1,
    firstAt: dates.length > 0 ? Math.min(...dates) : null,
    lastAt: dates.length > 0 ? Math.max(...dates) : null,
    ages: row.ages.length > 0 ? { first: Math.max(...row.ages), last: Math.min(...row.ages) } : null,
  };
}
