import { workloadKind } from '../kube/kinds/registry';
import type { PodFact, Settings, WorkloadFact } from '../observations/facts';
import { controllerKey, type ControllerKey } from '../observations/key';
import type { Observation } from '../observations/observation';
import type { LogLine } from '../observations/readings';
import { bareRun, describedRun, runsWithMessages, type RunPlace } from './attach-log';
import { ByName } from './by-name';
import { chooseLogs, type PlacedLog } from './choose-logs';
import { blankWorkload, ownerByPodName } from './kubectl/reading';
import { hasEndedSince, isOfAnotherRun } from './saved-apart';
import type { SavedFile, SavedObjects } from './saved';

type Identity = Pick<WorkloadFact, 'namespace' | 'kind' | 'name'>;

function latestTime({ capturedAt, pods, events }: SavedObjects): number {
  const ofPods = pods.flatMap(({ pod }) => [
    pod.createdAt,
    ...pod.conditions.map((condition) => condition.changedAt),
    ...pod.containers.flatMap(({ state, lastState }) => [
      state.kind === 'waiting' ? null : state.startedAt,
      lastState?.finishedAt,
    ]),
  ]);
  return (
    capturedAt ??
    [...ofPods, ...events.map((event) => event.lastAt)].reduce<number>((a, b) => Math.max(a, b ?? 0), 0)
  );
}

/** A pod that only events or a table tell of has neither a date nor conditions. */
function isDescribed({ createdAt, conditions }: PodFact): boolean {
  return createdAt !== null || conditions.length > 0;
}

/** Saved files, as the observations that a live cluster would have given at that moment. */
export class Import {
  readonly now: number;
  readonly filesOf = new Map<ControllerKey, Set<SavedFile>>();
  /** The file that each run's log came from. */
  readonly logFileOf = new Map<string, string>();
  /** The runs whose only log is their termination message. */
  readonly messageRuns = new Set<string>();
  /** Where the files disagree, as sentences. */
  readonly notes: string[] = [];
  private readonly workloads = new Map<ControllerKey, WorkloadFact>();
  private readonly owners = new Map<PodFact, ControllerKey>();
  private readonly podCounts = new Map<ControllerKey, number>();
  private readonly podsByName = new ByName<PodFact>();
  private readonly podsByUid = new Map<string | null, PodFact>();
  private readonly workloadsByName = new ByName<Identity>();
  /** The uids of the pods that a bundle's events outlived. */
  private readonly gone = new Set<string | null>();
  private readonly signals: Observation[] = [];

  constructor(files: SavedFile[]) {
    const ofObjects = files.flatMap(({ objects }) => (objects ? latestTime(objects) : []));
    const ofLogs = files.flatMap(({ logs }) =>
      logs.map(({ log }) => log.lines().findLast(({ at }) => at !== null)?.at ?? 0),
    );
    this.now = (ofObjects.length > 0 ? ofObjects : ofLogs).reduce((a, b) => Math.max(a, b), 0);
    for (const file of files)
      for (const workload of file.objects?.workloads ?? []) this.keyFor(workload, file, workload);
    const uids = this.addPods(files);
    for (const file of files)
      for (const event of file.objects?.events ?? []) this.addEvent(event, uids, file);
    const described = [...this.owners.keys()];
    const logs = files.flatMap((file) =>
      file.logs.map((saved): PlacedLog => {
        const named = saved.pod === null ? undefined : this.podsByName.get(saved.pod, saved.namespace ?? '');
        return { saved, file, found: describedRun(saved, described, named) };
      }),
    );
    for (const log of chooseLogs(logs)) this.addLog(log);
    for (const { message, ...place } of described.flatMap(runsWithMessages)) {
      if (this.logFileOf.has(place.state.runId) || this.messageRuns.has(place.state.runId)) continue;
      this.messageRuns.add(place.state.runId);
      const lines = message.trimEnd().split('\n');
      this.addLines(
        place,
        lines.map((text, index) => ({ number: index + 1, at: null, text })),
        false,
      );
    }
  }

  observations(settings: Settings): Observation[] {
    const at = this.now;
    const workloads = [...this.workloads.values()].map((each) => ({
      ...each,
      settings: { ...each.settings, ...settings },
    }));
    return [
      { type: 'snapshot', at },
      ...workloads.map((workload): Observation => ({ type: 'workload', at, workload })),
      ...[...this.owners].map(([pod, controller]): Observation => ({ type: 'pod', at, controller, pod })),
      ...this.signals,
    ];
  }

  /** A controller that no file describes is made up from its name alone. */
  private keyFor(identity: Identity, file: SavedFile, described?: WorkloadFact): ControllerKey {
    const key = controllerKey(identity);
    const known = described ?? this.workloads.get(key);
    this.workloads.set(key, known ?? { ...blankWorkload(identity, identity.namespace), desired: 0 });
    this.workloadsByName.set(`${identity.kind}/${identity.name}`, identity.namespace, identity);
    this.filesOf.set(key, (this.filesOf.get(key) ?? new Set<SavedFile>()).add(file));
    return key;
  }

  /** A pod that one file describes, another may only hint at: the fuller account stands. Gives the uid that each goes by. */
  private addPods(files: SavedFile[]): Map<string | null, string> {
    const pods = files.flatMap((file) => file.objects?.pods.map((entry) => ({ ...entry, file })) ?? []);
    const fullness = (pod: PodFact): number =>
      2 * Number(isDescribed(pod)) + Number(pod.containers.some(({ image }) => image));
    const listed = new Set(
      pods.flatMap(({ pod, file }) => (file.isOfBundle && isDescribed(pod) ? pod.namespace : [])),
    );
    const uids = new Map<string | null, string>();
    for (const { pod, owner, file } of pods.toSorted((a, b) => fullness(b.pod) - fullness(a.pod))) {
      const sameName = pod.name === '' ? undefined : this.podsByName.get(pod.name, pod.namespace);
      uids.set(pod.uid, sameName?.uid ?? pod.uid);
      if (sameName) continue;
      if (file.isOfBundle && !isDescribed(pod) && listed.has(pod.namespace)) {
        this.gone.add(pod.uid);
        continue;
      }
      if (pod.name !== '') this.podsByName.set(pod.name, pod.namespace, pod);
      if (!this.podsByUid.has(pod.uid)) this.podsByUid.set(pod.uid, pod);
      this.own(
        pod,
        this.keyFor({ namespace: pod.namespace, ...(owner ?? { kind: 'Pod', name: pod.name }) }, file),
      );
    }
    return uids;
  }

  private own(pod: PodFact, key: ControllerKey): void {
    if (!this.owners.has(pod)) this.podCounts.set(key, (this.podCounts.get(key) ?? 0) + 1);
    this.owners.set(pod, key);
  }

  private ownerOfEvent({ about, namespace }: SavedObjects['events'][number]): Identity {
    if (about.kind === 'Pod') {
      const pod = this.podsByUid.get(about.uid) ?? this.podsByName.get(about.name, namespace);
      return (
        this.workloads.get((pod && this.owners.get(pod)) ?? '') ?? {
          namespace,
          kind: 'Pod',
          name: about.name,
        }
      );
    }
    const name = about.kind === 'ReplicaSet' ? about.name.replace(/-[^-]+$/, '') : about.name;
    const kind = workloadKind(about.kind)?.kind ?? 'Deployment';
    return this.workloadsByName.get(`${kind}/${name}`, namespace) ?? { namespace, kind, name };
  }

  private addEvent(
    saved: SavedObjects['events'][number],
    uids: Map<string | null, string>,
    file: SavedFile,
  ): void {
    if (this.gone.has(saved.about.uid)) return;
    const event = { ...saved, about: { ...saved.about, uid: uids.get(saved.about.uid) ?? saved.about.uid } };
    const controller = this.keyFor(this.ownerOfEvent(event), file);
    const workload = this.workloads.get(controller);
    // A warning about a workload is about pods that it wants and does not have.
    if (event.about.kind !== 'Pod' && event.type === 'Warning' && workload?.createdAt === null) {
      const desired = (this.podCounts.get(controller) ?? 0) + 1;
      this.workloads.set(controller, { ...workload, desired });
    }
    this.signals.push({ type: 'event', at: this.now, controller, event });
  }

  private addLog({ saved, file, found }: PlacedLog): void {
    const isFree = found !== null && !this.logFileOf.has(found.state.runId);
    // While a container waits to restart, its current and its previous log are of the same run.
    if (found && !isFree && file.isOfBundle) return;
    const [namespace, name] = [saved.namespace ?? '', saved.pod ?? ''];
    const pod = found?.pod ?? this.podsByName.get(name, namespace);
    const described = pod && this.workloads.get(this.owners.get(pod) ?? '');
    const owner = (namespace !== '' && ownerByPodName(name)) || { kind: 'Pod', name };
    const key = this.keyFor(described ?? { namespace, ...owner }, file);
    const place = isFree ? found : bareRun(saved, `${key}#${this.podCounts.get(key) ?? 0}`);
    this.own(place.pod, key);
    this.logFileOf.set(place.state.runId, file.name);
    this.addLines(place, saved.lines, !isFree || hasEndedSince(place, saved.log.lines(), this.now));
    if (isOfAnotherRun(place, saved.log.lines()))
      this.notes.push(
        `${file.name} is not from the pod’s last run to end, or is in another time zone. It is read with that run’s exit code.`,
      );
  }

  private addLines({ pod, container, state }: RunPlace, lines: LogLine[], withoutStatus: boolean): void {
    const run = { podUid: pod.uid, container: container.name, id: state.runId };
    const about = { at: this.now, controller: this.owners.get(pod) ?? '', run };
    this.signals.push({ type: 'log', ...about, lines, afterGap: false, caughtUp: true, withoutStatus });
  }
}
