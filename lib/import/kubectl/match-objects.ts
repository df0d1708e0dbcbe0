import type { WorkloadFact } from '../../observations/facts';
import { ByName } from '../by-name';
import {
  blankPod,
  blankWorkload,
  ownerByPodName,
  ownerOf,
  type EventDraft,
  type PodDraft,
  type Reading,
} from './reading';

const podInMessage = [
  /^Successfully assigned (?:(?<namespace>[a-z0-9-]{1,63})\/)?(?<name>[a-z0-9.-]{1,253}) /,
  /\bpod "?(?<name>[a-z0-9.-]{1,253})_(?<namespace>[a-z0-9-]{1,63})[("]/,
];

function isUnwell({ pod }: PodDraft): boolean {
  return pod.phase !== 'Succeeded' && pod.containers.some(({ ready }) => !ready);
}

/** A row with no object is about the one described above it, or else the pod that its table names. */
function fillInObjects({ events, described }: Reading): void {
  const named = (event: EventDraft): Record<string, string | undefined> | undefined =>
    podInMessage.map((pattern) => pattern.exec(event.message)?.groups).find(Boolean);
  const loose = events.filter(({ about }) => about.name === '' && /^(?:Pod)?$/.test(about.kind));
  let pod = loose.map(named).find(Boolean);
  let section = -1;
  for (const event of loose) {
    while ((described[section + 1]?.line ?? Infinity) < event.line) section++;
    const above = described[section];
    pod = named(event) ?? pod;
    if (above?.about.name) {
      event.about = { ...above.about, container: event.about.container };
      event.namespace = above.namespace;
    } else if (!/Create$|^ScalingReplicaSet$/.test(event.reason)) {
      event.about.name = pod?.name ?? '';
      event.namespace ||= pod?.namespace ?? '';
    }
  }
}

function sameObject(a: { name: string; namespace: string }, name: string, namespace: string): boolean {
  return a.name === name && (a.namespace === namespace || a.namespace === '' || namespace === '');
}

/** Gives each event's pod, by lookup: a cluster's events are about thousands. */
function podFinder({ pods }: Reading): (event: EventDraft) => PodDraft {
  const [byUid, byName] = [new Map<string | null, PodDraft>(), new ByName<PodDraft>()];
  const index = (draft: PodDraft): void => {
    if (!byUid.has(draft.pod.uid)) byUid.set(draft.pod.uid, draft);
    if (draft.pod.name !== '') byName.set(draft.pod.name, draft.pod.namespace, draft);
  };
  pods.forEach(index);
  const nameless = pods.filter(({ pod }) => pod.name === '');
  return ({ about, namespace }) => {
    const known =
      byUid.get(about.uid) ??
      (about.name === ''
        ? (nameless.findLast(({ pod }) => sameObject(pod, '', namespace)) ??
          pods.find((draft) => draft.pod.name === '' || pods.length === 1 || isUnwell(draft)))
        : (byName.get(about.name, namespace) ?? nameless.find(({ pod }) => pod.name === '')));
    const draft = known ?? blankPod();
    if (!known) pods.push(draft);
    if (!known && about.name === '') nameless.push(draft);
    draft.pod.name ||= about.name;
    draft.pod.namespace ||= namespace;
    draft.pod.uid ||= `pod-${draft.pod.namespace}/${draft.pod.name}`;
    index(draft);
    return draft;
  };
}

function refusedPod(message: string | null): string {
  return /\bpods? "([a-z0-9.-]{1,253})"/i.exec(message ?? '')?.[1] ?? '';
}

/** Counts the pods under each start of their names that ends before a dash. */
function podCounts({ pods }: Reading): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { pod } of pods) {
    for (const { index } of pod.name.slice(0, 253).matchAll(/-/g)) {
      const start = pod.name.slice(0, index);
      counts.set(start, (counts.get(start) ?? 0) + 1);
    }
  }
  return counts;
}

function workloadFinder(reading: Reading): (event: EventDraft) => WorkloadFact | null {
  const { workloads } = reading;
  const byName = new ByName<WorkloadFact>();
  for (const each of workloads.toReversed()) byName.set(each.name, each.namespace, each);
  let counts: Map<string, number> | undefined;
  return ({ about, namespace, message, reason }) => {
    const named = about.name
      ? ownerOf(about.kind || 'ReplicaSet', about.name)
      : ownerByPodName(refusedPod(message));
    const owner = named ?? { kind: 'Deployment', name: '' };
    const known = owner.name ? (byName.get(owner.name, namespace) ?? byName.get('', '')) : workloads[0];
    if (known || reason !== 'FailedCreate') return known ?? null;
    const workload = blankWorkload(owner, namespace);
    // It wants one more pod than it has.
    workload.desired += (counts ??= podCounts(reading)).get(owner.name) ?? 0;
    workloads.push(workload);
    byName.set(owner.name, namespace, workload);
    return workload;
  };
}

/** A nameless fragment below a table is about the table's one unwell pod. */
function mergeListed({ pods, listed }: Reading): void {
  const unwell = listed.filter(isUnwell);
  const [sole] = listed.length === 1 ? listed : unwell.length === 1 ? unwell : [];
  const nameless = pods.find(({ pod }) => pod.name === '');
  if (sole && nameless) Object.assign(nameless.pod, { name: sole.pod.name, namespace: sole.pod.namespace });
  const detailed = new Map(pods.map(({ pod }) => [pod.name, pod]));
  for (const row of listed) {
    const known = detailed.get(row.pod.name);
    if (!known || !sameObject(known, row.pod.name, row.pod.namespace)) pods.push(row);
    else if (known.containers.length === 0) known.containers = row.pod.containers;
  }
}

/** Points each event at a pod or workload, making up those that only events tell of. */
export function matchObjects(reading: Reading): void {
  mergeListed(reading);
  fillInObjects(reading);
  for (const [index, { pod }] of reading.pods.entries())
    pod.uid ||= `pod-${pod.namespace}/${pod.name || index}`;
  const ofPod = ({ about, reason }: EventDraft): boolean =>
    about.kind === 'Pod' || (about.kind === '' && !/Create$|^ScalingReplicaSet$/.test(reason));
  const podEvents = reading.events.filter(ofPod);
  const others = reading.events.filter((event) => !ofPod(event));
  const podFor = podFinder(reading);
  for (const event of podEvents) {
    const { pod } = podFor(event);
    event.about = { ...event.about, kind: 'Pod', name: pod.name, uid: pod.uid };
    event.namespace = pod.namespace;
  }
  const failuresFirst = others.toSorted(
    (a, b) => Number(b.reason === 'FailedCreate') - Number(a.reason === 'FailedCreate'),
  );
  const workloadFor = workloadFinder(reading);
  const workloadEvents = failuresFirst.filter((event) => {
    const workload = event.about.kind === '' || ownerOf(event.about.kind, '') ? workloadFor(event) : null;
    if (!workload) return false;
    event.about = { kind: workload.kind, name: workload.name, uid: workload.uid, container: null };
    event.namespace = workload.namespace;
    return true;
  });
  reading.events = [...podEvents, ...workloadEvents].sort((a, b) => a.line - b.line);
  for (const draft of reading.pods) draft.owner ??= ownerByPodName(draft.pod.name);
}
