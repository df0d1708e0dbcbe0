import { workloadKind } from '../kube/kinds/registry';
import type { PodFact, Settings, WorkloadFact } from '../observations/facts';
import { controllerKey, type ControllerKey } from '../observations/key';
import type { Observation } from '../observations/observation';
import type { LogLine } from '../observations/readings';
import { bareRun, describedRun, runsWithMessages, type RunPlace } from './attach-log';
import { blankWorkload } from './kubectl/reading';
import { hasEndedSince, isOfAnotherRun } from './saved-apart';
import type { SavedFile, SavedLog, SavedObjects } from './saved';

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
  private readonly signals: Observation[] = [];

  constructor(files: SavedFile[]) {
    const ofObjects = files.flatMap(({ objects }) => (objects ? latestTime(objects) : []));
    const ofLogs = files.flatMap(({ logs }) =>
      logs.map(({ log }) => log.lines().findLast(({ at }) => at !== null)?.at ?? 0),
    );
    this.now = Math.max(0, ...(ofObjects.length > 0 ? ofObjects : ofLogs));
    for (const file of files)
      for (const workload of file.objects?.workloads ?? []) this.keyFor(workload, file, workload);
    const uids = this.addPods(files);
    for (const file of files)
      for (const event of file.objects?.events ?? []) this.addEvent(event, uids, file);
    const described = [...this.owners.keys()];
    for (const file of files) for (const log of file.logs) this.addLog(log, described, file);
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
    this.filesOf.set(key, (this.filesOf.get(key) ?? new Set<SavedFile>()).add(file));
    return key;
  }

  /** A pod that one file describes, another may only hint at: the fuller account stands. Gives the uid that each goes by. */
  private addPods(files: SavedFile[]): Map<string | null, string> {
    const pods = files.flatMap((file) => file.objects?.pods.map((entry) => ({ ...entry, file })) ?? []);
    const fullness = ({ containers }: PodFact): number => Number(containers.some(({ image }) => image));
    const [uids, uidByName] = [new Map<string | null, string>(), new Map<string, string>()];
    for (const { pod, owner, file } of pods.toSorted((a, b) => fullness(b.pod) - fullness(a.pod))) {
      const sameName = pod.name === '' ? undefined : uidByName.get(pod.name);
      uids.set(pod.uid, sameName ?? pod.uid);
      if (sameName !== undefined) continue;
      uidByName.set(pod.name, pod.uid);
      this.owners.set(
        pod,
        this.keyFor({ namespace: pod.namespace, ...(owner ?? { kind: 'Pod', name: pod.name }) }, file),
      );
    }
    return uids;
  }

  private ownerOfEvent({ about, namespace }: SavedObjects['events'][number]): Identity {
    if (about.kind === 'Pod') {
      const [, key = ''] =
        [...this.owners].find(
          ([{ uid, name }]) => uid === about.uid || (name !== '' && name === about.name),
        ) ?? [];
      return this.workloads.get(key) ?? { namespace, kind: 'Pod', name: about.name };
    }
    const name = about.kind === 'ReplicaSet' ? about.name.replace(/-[^-]+$/, '') : about.name;
    const kind = workloadKind(about.kind)?.kind ?? 'Deployment';
    return (
      [...this.workloads.values()].find((each) => each.name === name && each.kind === kind) ?? {
        namespace,
        kind,
        name,
      }
    );
  }

  private addEvent(
    saved: SavedObjects['events'][number],
    uids: Map<string | null, string>,
    file: SavedFile,
  ): void {
    const event = { ...saved, about: { ...saved.about, uid: uids.get(saved.about.uid) ?? saved.about.uid } };
    const controller = this.keyFor(this.ownerOfEvent(event), file);
    const workload = this.workloads.get(controller);
    // A warning about a workload is about pods that it wants and does not have.
    if (event.about.kind !== 'Pod' && event.type === 'Warning' && workload?.createdAt === null) {
      const desired = [...this.owners.values()].filter((key) => key === controller).length + 1;
      this.workloads.set(controller, { ...workload, desired });
    }
    this.signals.push({ type: 'event', at: this.now, controller, event });
  }

  private addLog(saved: SavedLog, described: PodFact[], file: SavedFile): void {
    const found = describedRun(saved, described);
    const isFree = found !== null && !this.logFileOf.has(found.state.runId);
    const bare = { namespace: saved.namespace ?? '', kind: 'Pod', name: saved.pod ?? '' };
    const key = this.keyFor((isFree && this.workloads.get(this.owners.get(found.pod) ?? '')) || bare, file);
    const place = isFree
      ? found
      : bareRun(saved, `${key}#${[...this.owners.values()].filter((each) => each === key).length}`);
    this.owners.set(place.pod, key);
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
