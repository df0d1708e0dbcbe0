import type { CoreV1Event } from '@kubernetes/client-node';
import { eventFact } from '../../kube/event';
import { summarizePod } from '../../kube/pod';
import { conditionFact, type Raw } from '../../kube/raw';
import { summarizeWorkload } from '../../kube/workload';
import { reasonFitting, typeOfReason } from './event-row';
import { blankWorkload, ownerOf, unknownExitCode, type Reading } from './reading';
import { isMapping, wellTyped, type Mapping } from './well-typed';

const podConditions = /^(?:PodScheduled|Ready|ContainersReady|Initialized)$/;

const waitReasons = /^(?:ErrImage|ImagePullBackOff|InvalidImageName|CreateContainer|RunContainerError)/;

function mappings(value: unknown): Mapping[] {
  return Array.isArray(value) ? value.filter(isMapping) : [];
}

/** A fragment has statuses without the spec that names their containers. */
function withSpec(pod: Mapping): Mapping {
  const spec = isMapping(pod.spec) ? pod.spec : {};
  const status = isMapping(pod.status) ? pod.status : {};
  const declared = (list: string, statuses: string): Mapping[] => {
    const known = mappings(spec[list]);
    const names = new Set(known.map(({ name }) => name));
    const missing = mappings(status[statuses]).filter(({ name }) => !names.has(name));
    return [...known, ...missing.map(({ name, image }) => ({ name, image }))];
  };
  const containers = declared('containers', 'containerStatuses');
  return {
    ...pod,
    spec: { ...spec, containers, initContainers: declared('initContainers', 'initContainerStatuses') },
  };
}

function readPod(object: Mapping, reading: Reading): void {
  const { fact, owner } = summarizePod(withSpec(object));
  for (const container of fact.containers) {
    container.name ??= '';
    for (const state of [container.state, container.lastState])
      if (state?.kind === 'terminated') state.exitCode ??= unknownExitCode;
  }
  reading.pods.push({ pod: fact, owner: owner && ownerOf(owner.kind ?? '', owner.name ?? '') });
}

function readEvent(object: Mapping, line: number, reading: Reading): void {
  const event = {
    metadata: {},
    involvedObject: object.regarding ?? {},
    message: object.note,
    count: object.deprecatedCount,
    firstTimestamp: object.deprecatedFirstTimestamp,
    lastTimestamp: object.deprecatedLastTimestamp,
    ...object,
  } as Raw<CoreV1Event>;
  const namespace = event.involvedObject.namespace ?? event.metadata.namespace ?? '';
  reading.events.push({ ...eventFact(event), line, namespace, ages: null });
}

/** An event or condition that was cut off from its object, known by its reason or its message. */
function looseEvent(value: Mapping): Mapping | null {
  const message = value.message ?? value.note;
  if (typeof message !== 'string' || value.phase || (value.type && value.status)) return null;
  const typed = value.type === 'Warning' || value.type === 'Normal';
  const reason = /^pods "\S{1,253}" is forbidden/.test(message)
    ? 'FailedCreate'
    : ((typed || value.reason === 'FailedCreate' ? value.reason : null) ?? reasonFitting(message));
  if (typeof reason !== 'string' || (!typed && waitReasons.test(String(value.reason)))) return null;
  return { ...value, reason, type: typed ? value.type : typeOfReason(reason) };
}

function readWhole(object: Mapping, kind: string, reading: Reading): void {
  if (!isMapping(object.status)) return;
  if (kind === 'Pod') return readPod(object, reading);
  const owner = ownerOf(kind, '');
  if (!owner || owner.kind === 'Pod') return;
  const { fact } = summarizeWorkload(owner.kind, object);
  const blank = blankWorkload(ownerOf(kind, fact.name) ?? owner, fact.namespace);
  // Of a Deployment's ReplicaSets, only one that cannot create pods adds anything.
  if (kind === owner.kind || fact.conditions.length > 0)
    reading.workloads.push({ ...blank, ...fact, name: blank.name, uid: fact.uid || blank.uid });
}

/** Adds what a piece of a status holds to `status`, wherever the cut fell. */
function gather(value: Mapping, status: Mapping): boolean {
  const add = (list: string, item: Mapping): boolean => {
    const items = (status[list] ??= []);
    return Array.isArray(items) && items.push(item) > 0;
  };
  if (value.containerStatuses || value.initContainerStatuses || value.phase || value.conditions) {
    for (const [name, item] of Object.entries(value)) {
      if (Array.isArray(item)) for (const each of mappings(item)) add(name, each);
      else if (/^(?:phase|reason|message)$/.test(name)) status[name] = item;
    }
    return true;
  }
  if (typeof value.type === 'string' && typeof value.status === 'string') return add('conditions', value);
  const state =
    value.waiting || value.terminated
      ? value
      : 'exitCode' in value || value.reason === 'OOMKilled'
        ? { terminated: value }
        : waitReasons.test(String(value.reason))
          ? { waiting: value }
          : null;
  if (!state && !value.state && !value.lastState) return false;
  const piece = state ? { state } : value;
  const earlier = mappings(status.containerStatuses).at(-1);
  // The cut fell inside `lastState`, and the rest of that container follows.
  if (earlier && !earlier.name && !piece.lastState && piece.state) {
    Object.assign(earlier, { lastState: earlier.state }, piece);
    return true;
  }
  return add('containerStatuses', { ...piece });
}

/** False if none of the values is an object of Kubernetes or a piece of one. */
export function readObjects(values: unknown[], line: number, reading: Reading): boolean {
  const status: Mapping = {};
  const rest: Mapping = {};
  let found = false;
  const visit = (value: unknown, listed: string): void => {
    if (Array.isArray(value)) return value.forEach((item) => visit(item, listed));
    if (!isMapping(value)) return;
    const kind = typeof value.kind === 'string' ? value.kind : listed;
    if (Array.isArray(value.items)) {
      found ||= kind.endsWith('List');
      return visit(value.items, kind.replace(/List$/, ''));
    }
    const event = value.involvedObject || value.regarding ? value : looseEvent(value);
    if (event) readEvent(event, line, reading);
    else if (kind && (value.metadata || value.data)) readWhole(value, kind, reading);
    else if (!gather(value, status)) {
      if (value.metadata) rest.metadata = value.metadata;
      if (value.spec || value.containers) rest.spec = value.spec ?? value;
      return visit(value.status, '');
    }
    found = true;
  };
  visit(wellTyped(values), '');

  // A condition's type is printed last, so a cut takes it first.
  for (const condition of mappings(status.conditions)) {
    if (condition.reason === 'Unschedulable')
      Object.assign(condition, { type: 'PodScheduled', status: 'False' });
    if (condition.reason === 'FailedCreate')
      Object.assign(condition, { type: 'ReplicaFailure', status: 'True', ...condition });
  }
  const conditions = mappings(status.conditions).map(({ type = '', status = '', ...others }) =>
    conditionFact({ ...others, type: String(type), status: String(status) }),
  );
  if (
    status.containerStatuses ||
    status.initContainerStatuses ||
    status.reason ||
    conditions.some(({ type }) => podConditions.test(type))
  )
    readPod({ ...rest, status }, reading);
  else if (conditions.length > 0)
    reading.workloads.push({ ...blankWorkload({ kind: 'Deployment', name: '' }, ''), conditions });
  return found;
}
