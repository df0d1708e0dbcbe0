import { textOf, timeOf } from '../../kube/raw';
import type { ContainerFact, ContainerState, ProbeFact } from '../../observations/facts';
import { parseQuantity } from '../../parse/quantity';
import { blankContainer, endedRun } from './reading';

/** A line of `kubectl describe`. Its label is empty if it has none. */
export interface Field {
  line: number;
  indent: number;
  label: string;
  value: string;
  text: string;
}

const endReasons =
  /^(?:OOMKilled|Error|Completed|StartError|ContainerCannotRun|Unknown|ContainerStatusUnknown)$/;
const afterContainers = /^(?:Conditions|Volumes|Readiness Gates|QoS Class|Ephemeral Containers)$/;
const probeNames = { Liveness: 'liveness', Readiness: 'readiness', Startup: 'startup' } as const;

function probeOf(text: string, { ports }: ContainerFact): ProbeFact {
  const setting = (name: string, usual: number): number =>
    Number(new RegExp(`${name}=(\\d{1,9})`).exec(text)?.[1] ?? usual);
  const [, scheme, port, path] =
    /^http-get (https?):\/\/[^:\s]{0,253}:([\w-]{1,15})(\S{0,500})/.exec(text) ?? [];
  // A named port's number is not printed, but with one port there is no doubt.
  const number = Number(port) || (ports.length === 1 ? ports[0]?.port : undefined);
  return {
    http:
      scheme && number
        ? { scheme: scheme === 'https' ? 'https' : 'http', port: number, path: path || '/' }
        : null,
    initialDelayMs: setting('delay', 0) * 1000,
    periodMs: setting('period', 10) * 1000,
    timeoutMs: setting('timeout', 1) * 1000,
    failureThreshold: setting('#failure', 3),
  };
}

function stateOf(word: string): ContainerState {
  if (word === 'Terminated') return endedRun();
  return word === 'Running'
    ? { kind: 'running', runId: '', startedAt: null }
    : { kind: 'waiting', reason: null, message: null };
}

/** The state that a field is about. In a fragment its heading may be missing. */
function stateFor(
  container: ContainerFact,
  open: ContainerState | null,
  { label, value }: Field,
): ContainerState {
  const ended =
    label === 'Exit Code' || label === 'Finished' || (label === 'Reason' && endReasons.test(value));
  if (ended) return open?.kind === 'terminated' ? open : (container.lastState ??= endedRun());
  return open ?? container.state;
}

function readStateField(state: ContainerState, { label, value }: Field): void {
  if (state.kind !== 'waiting' && label === 'Started') state.startedAt = timeOf(value);
  if (state.kind === 'running') return;
  if (label === 'Reason') state.reason = textOf(value);
  if (label === 'Message') state.message = textOf(value);
  if (state.kind === 'waiting') return;
  if (label === 'Finished') state.finishedAt = timeOf(value);
  if (label === 'Exit Code' && /^-?\d{1,10}$/.test(value)) state.exitCode = Number(value);
}

function readContainer(container: ContainerFact, fields: Field[]): ContainerFact {
  let state: ContainerState | null = null;
  let section = '';
  for (const field of fields) {
    const { label, value, text } = field;
    if (label === 'State') state = container.state = stateOf(value);
    else if (label === 'Last State' && value === 'Terminated') state = container.lastState = endedRun();
    else if (/^(?:Reason|Message|Exit Code|Started|Finished)$/.test(label)) {
      state = stateFor(container, state, field);
      readStateField(state, field);
    } else if (label === 'Image') container.image = value;
    else if (label === 'Ready') container.ready = value === 'True';
    else if (label === 'Restart Count') container.restartCount = Number(value) || 0;
    else if (label === 'Port' || label === 'Ports')
      container.ports = [...value.matchAll(/(\d{1,5})\/TCP/g)].map(([, port]) => ({
        name: null,
        port: Number(port),
      }));
    else if (label === 'Liveness' || label === 'Readiness' || label === 'Startup')
      container.probes[probeNames[label]] = probeOf(value, container);
    else if (!/^(?:Command|Args|Limits|Requests|Environment|Mounts)$/.test(label)) {
      if (section === 'Limits' && label === 'memory') container.memoryLimitBytes = parseQuantity(value);
      if (section === 'Command' || section === 'Args') container.args.push(text);
      if (section === 'Message' && state && state.kind !== 'running' && (state.message?.length ?? 0) < 4000)
        state.message = textOf(
          `${state.message ?? ''}${state.kind === 'terminated' && state.reason === 'Error' ? '\n' : ' '}${text}`,
        );
      continue;
    }
    section = label;
  }
  return container;
}

/** Goes by labels and not by indentation, which pasting loses. */
export function describedContainers(fields: Field[]): ContainerFact[] {
  const groups: { container: ContainerFact; fields: Field[]; stated: boolean }[] = [];
  let role: ContainerFact['role'] = 'main';
  for (const [index, field] of fields.entries()) {
    const { label, value } = field;
    if (afterContainers.test(label)) break;
    const next = fields[index + 1]?.label ?? '';
    const named =
      value === '' && /^[a-z0-9-]+$/.test(label) && /^(?:Container ID|Image|State|Last State)$/.test(next);
    if (label === 'Init Containers') role = 'init';
    else if (label === 'Containers') {
      role = 'main';
      for (const group of groups) group.container.role = 'init';
    } else if (named || groups.length === 0 || (label === 'State' && groups.at(-1)?.stated)) {
      groups.push({ container: blankContainer(named ? label : '', role), fields: [], stated: false });
    }
    const group = groups.at(-1);
    group?.fields.push(field);
    if (group && label === 'State') group.stated = true;
  }
  const containers = groups
    .filter(
      ({ container, fields }) =>
        container.name ||
        fields.some(({ label }) => /State$|^(?:Reason|Exit Code|Restart Count)$/.test(label)),
    )
    .map(({ container, fields }) => readContainer(container, fields));
  const mainStarted = containers.some(({ role, state }) => role === 'main' && state.kind === 'running');
  for (const container of containers) {
    // Describe does not print the restart policy; only a sidecar has probes, or runs beside the others.
    const lasts =
      Object.values(container.probes).some(Boolean) || (mainStarted && container.state.kind !== 'terminated');
    if (container.role === 'init' && lasts) container.role = 'sidecar';
  }
  return containers;
}
