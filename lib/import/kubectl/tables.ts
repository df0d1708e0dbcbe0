import { textOf } from '../../kube/raw';
import type { NumberedLine } from '../saved';
import { parseEventRow } from './event-row';
import {
  blankContainer,
  blankPod,
  endedRun,
  startsSomethingElse,
  type PodDraft,
  type Reading,
} from './reading';

const heading =
  /^(?:Events:(?:\s{1,80}<none>)?$|-{4,12}\s{1,80}-{4}|Type\s{1,80}Reason\s|First ?Seen\s|(?:NAMESPACE\s{1,80})?(?:LAST ?SEEN|FIRST ?SEEN|NAME\s{1,300}(?:READY|DESIRED))\s|[A-Z][A-Z\s_-]{1,400}\sMESSAGE\b)/;
const podRow =
  /^(?:([a-z0-9-]{1,63})\s{1,80})?(?:pod\/)?([a-z0-9][a-z0-9.-]{0,252})\s{1,300}(\d{1,3})\/(\d{1,3})\s{1,80}(Init:)?([A-Z][\w:]{2,60}|\d{1,3}\/\d{1,3})\s{1,80}(\d{1,9})(?:\s|$)/;
/** A Deployment's, DaemonSet's or ReplicaSet's row: counts say nothing of a cause. */
const countsRow = /^(?:\S{1,300}\s{1,300}){1,2}(?:[\d/]{1,9}\s{1,40}){1,6}\S/;
const label = /^[A-Z][A-Za-z -]{1,40}:(?:\s|$)/;

/** Narrower than any terminal: a shorter line was not wrapped. */
const shortestWrapped = 60;

function listPod(row: RegExpExecArray, listed: Map<string, PodDraft>): void {
  const [, namespace = '', name = '', ready, total, init, status = '', restarts] = row;
  // `--watch` prints a pod again at each change.
  const earlier = listed.get(`${namespace}/${name}`)?.pod.containers[0];
  const container = blankContainer('', init ? 'init' : 'main');
  container.restartCount = Number(restarts);
  container.lastState = earlier?.state.kind === 'terminated' ? earlier.state : (earlier?.lastState ?? null);
  const draft = blankPod(name, namespace);
  if (status === 'Running' || status === 'Terminating' || status === 'NotReady') {
    container.state = { kind: 'running', runId: '', startedAt: null };
    container.ready = ready === total;
  } else if (/^(?:Error|OOMKilled|StartError|ContainerCannotRun|Completed|ExitCode:\d+)$/.test(status)) {
    const code = { OOMKilled: '137', Completed: '0' }[status] ?? /\d+/.exec(status)?.[0];
    container.state = endedRun({ reason: status, ...(code && { exitCode: Number(code) }) });
    if (status === 'Completed' && container.restartCount === 0) draft.pod.phase = 'Succeeded';
  } else if (/^(?:Evicted|OutOf|UnexpectedAdmissionError|NodeAffinity|SysctlForbidden)/.test(status)) {
    draft.pod.reason = status;
  } else if (!/^(?:Pending|Unknown|ContainerStatusUnknown|\d)/.test(status)) {
    container.state = { kind: 'waiting', reason: status, message: null };
  }
  draft.pod.containers = [container];
  listed.set(`${namespace}/${name}`, draft);
}

/** What `kubectl logs` answers for a container that has not run. */
const notStarted =
  /^Error from server(?: \(BadRequest\))?: container "([a-z0-9-]{1,63})" in pod "([a-z0-9.-]{1,253})" is waiting to start: (.{1,80})/;

function listWaiting(
  [, container = '', name = '', why = '']: RegExpExecArray,
  listed: Map<string, PodDraft>,
): void {
  const draft = listed.get(`/${name}`) ?? blankPod(name);
  const reason = /pull/.test(why) ? 'ImagePullBackOff' : why;
  // It waits for an init container, of which the table may say more.
  if (reason !== 'PodInitializing')
    draft.pod.containers = [
      { ...blankContainer(container), state: { kind: 'waiting', reason, message: null } },
    ];
  listed.set(`/${name}`, draft);
}

/** Reads the tables of events and pods among the lines that no other reader took. */
export function readTables(lines: NumberedLine[], reading: Reading): void {
  const listed = new Map<string, PodDraft>();
  let open: { message: string } | null = null;
  let inTable = false;
  for (const { number, text } of lines) {
    const trimmed = text.trim();
    if (reading.consumed.has(number) || trimmed === '') {
      open = null;
      continue;
    }
    const pod = podRow.exec(trimmed);
    const event = pod ? null : parseEventRow(trimmed, number);
    const waiting = notStarted.exec(trimmed);
    if (pod) listPod(pod, listed);
    else if (waiting) listWaiting(waiting, listed);
    else if (event) reading.events.push(event);
    else if (heading.test(trimmed)) inTable = /\bNAME\s/.test(trimmed);
    else if (inTable && countsRow.test(trimmed) && !startsSomethingElse(trimmed)) open = null;
    else if (open && continues(open.message, trimmed)) {
      open.message = textOf(`${open.message} ${trimmed}`) ?? '';
      reading.consumed.add(number);
      if (text.length < shortestWrapped / 2) open = null;
      continue;
    } else {
      [open, inTable] = [null, false];
      continue;
    }
    open = event && text.length >= shortestWrapped ? event : null;
    reading.consumed.add(number);
  }
  reading.listed = [...listed.values()];
}

function continues(message: string, text: string): boolean {
  if (/^(?:Mounting (?:command|arguments)|Output):/.test(text)) return true;
  // CRI-O quotes its runtime's log record.
  if (/\btime="[^"]{1,50}"$|create failed:$/.test(message)) return true;
  const complete = /^(?:Back-off restarting|Started|Created|Stopping|Successfully assigned)|restarted$/.test(
    message,
  );
  return !complete && message.length < 4000 && !startsSomethingElse(text) && !label.test(text);
}
