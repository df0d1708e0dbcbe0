import { fold } from '../model/fold';
import { emptyCluster, type ClusterState, type ControllerState } from '../model/state';
import { controllerKey, type ControllerKey, type Settings, type WorkloadFact } from '../observations/facts';
import { attachLog, attachMessage } from './attach-log';
import { isOfAnotherRun } from './saved-apart';
import type { SavedFile, SavedObjects } from './saved';

/** Saved files, folded into the model that a live cluster fills. */
export interface Assembly {
  cluster: ClusterState;
  now: number;
  filesOf: Map<ControllerKey, Set<SavedFile>>;
  /** The file that each run's log came from. */
  logFileOf: Map<string, string>;
  /** The runs whose only log is their termination message. */
  messageRuns: Set<string>;
  /** Where the files disagree, as sentences. */
  notes: string[];
}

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

/** The controller of this name, made up from the name alone if no file describes it. */
function controllerFor(
  assembly: Assembly,
  identity: Identity,
  file: SavedFile,
  described?: WorkloadFact,
): ControllerState {
  const key = controllerKey(identity);
  if (described || !assembly.cluster.controllers.has(key)) {
    const counts = { desired: 0, ready: 0, updated: 0, progressDeadlineMs: null };
    const bare = {
      ...identity,
      ...counts,
      uid: key,
      createdAt: null,
      pickedBecause: [],
      conditions: [],
      settings: {},
      settingErrors: [],
    };
    fold(assembly.cluster, { type: 'workload', workload: described ?? bare, at: assembly.now });
  }
  assembly.filesOf.set(key, (assembly.filesOf.get(key) ?? new Set<SavedFile>()).add(file));
  const controller = assembly.cluster.controllers.get(key);
  if (!controller) throw new Error(`${key} was not folded into the model.`);
  return controller;
}

function ownerOfEvent(
  { about, namespace }: SavedObjects['events'][number],
  known: ControllerState[],
): Identity {
  const isPodOf = ({ pods }: ControllerState): boolean =>
    [...pods.values()].some(
      ({ fact }) => fact.uid === about.uid || (fact.name !== '' && fact.name === about.name),
    );
  if (about.kind === 'Pod')
    return known.find(isPodOf)?.workload ?? { namespace, kind: 'Pod', name: about.name };
  const name = about.kind === 'ReplicaSet' ? about.name.replace(/-[^-]+$/, '') : about.name;
  const kind = about.kind === 'DaemonSet' || about.kind === 'StatefulSet' ? about.kind : 'Deployment';
  return (
    known.find(({ workload }) => workload.name === name && workload.kind === kind)?.workload ?? {
      namespace,
      kind,
      name,
    }
  );
}

function foldObjects(assembly: Assembly, files: SavedFile[]): void {
  const { cluster, now: at } = assembly;
  const each = (visit: (objects: SavedObjects, file: SavedFile) => void): void =>
    files.forEach((file) => file.objects && visit(file.objects, file));
  each(({ workloads }, file) =>
    workloads.forEach((workload) => controllerFor(assembly, workload, file, workload)),
  );

  // A pod that one file describes, another may only hint at in its events: the fuller account stands.
  const pods = files.flatMap((file) => file.objects?.pods.map((entry) => ({ ...entry, file })) ?? []);
  const fullestFirst = pods.toSorted(
    (a, b) =>
      Number(b.pod.containers.some(({ image }) => image)) -
      Number(a.pod.containers.some(({ image }) => image)),
  );
  const uidOf = new Map<string, string>();
  const uidByName = new Map<string, string>();
  for (const { pod, owner, file } of fullestFirst) {
    const sameName = pod.name === '' ? undefined : uidByName.get(pod.name);
    uidOf.set(pod.uid, sameName ?? pod.uid);
    if (sameName !== undefined) continue;
    uidByName.set(pod.name, pod.uid);
    const { key } = controllerFor(
      assembly,
      { namespace: pod.namespace, ...(owner ?? { kind: 'Pod', name: pod.name }) },
      file,
    );
    fold(cluster, { type: 'pod', controller: key, pod, at });
  }

  each(({ events }, file) => {
    for (const saved of events) {
      const event = {
        ...saved,
        about: { ...saved.about, uid: uidOf.get(saved.about.uid ?? '') ?? saved.about.uid },
      };
      const controller = controllerFor(
        assembly,
        ownerOfEvent(event, [...cluster.controllers.values()]),
        file,
      );
      // A warning about a workload is about pods that it wants and does not have.
      const wantsMore =
        event.about.kind !== 'Pod' && event.type === 'Warning' && controller.workload.createdAt === null;
      if (wantsMore) controller.workload = { ...controller.workload, desired: controller.pods.size + 1 };
      fold(cluster, { type: 'event', controller: controller.key, event, at });
    }
  });
}

export function assemble(files: SavedFile[], settings: Settings): Assembly {
  const ofObjects = files.flatMap(({ objects }) => (objects ? latestTime(objects) : []));
  const ofLogs = files.flatMap(({ logs }) =>
    logs.map(({ log }) => log.lines().findLast(({ at }) => at !== null)?.at ?? 0),
  );
  const now = Math.max(0, ...(ofObjects.length > 0 ? ofObjects : ofLogs));
  const assembly: Assembly = {
    cluster: emptyCluster(),
    now,
    filesOf: new Map(),
    logFileOf: new Map(),
    messageRuns: new Set(),
    notes: [],
  };
  assembly.cluster.saved = true;
  foldObjects(assembly, files);

  const described = [...assembly.cluster.controllers.values()];
  for (const file of files) {
    for (const saved of file.logs) {
      const bare = (): ControllerState =>
        controllerFor(
          assembly,
          { namespace: saved.namespace ?? '', kind: 'Pod', name: saved.pod ?? '' },
          file,
        );
      const { controller, run } = attachLog(saved, described, bare, now);
      controllerFor(assembly, controller.workload, file);
      assembly.logFileOf.set(run.id, file.name);
      if (isOfAnotherRun(run))
        assembly.notes.push(
          `${file.name} is not from the pod’s last run to end, or is in another time zone. It is read with that run’s exit code.`,
        );
    }
  }
  for (const controller of assembly.cluster.controllers.values()) {
    for (const { runs } of controller.pods.values())
      for (const run of runs.values()) if (attachMessage(run, now)) assembly.messageRuns.add(run.id);
    controller.workload = {
      ...controller.workload,
      settings: { ...controller.workload.settings, ...settings },
    };
  }
  return assembly;
}
