/** Which parts an observation belongs to, and what it tells of them. */
import type { PodFact } from '../../lib/observations/facts';
import type { Observation } from '../../lib/observations/observation';
import { controllerOf } from '../recording/narrow';
import type { Catalog, ControllerFile, Part, PodFile, RunPart } from './catalog';
import type { IndexEntry } from './index-entry';

type Fields<Each = Part> = Each extends Part ? Omit<Each, 'id' | 'firstAt' | 'lastAt' | 'bytes'> : never;

export interface Filer {
  catalog: Catalog;
  create(fields: Fields, at: number): void;
  /** Says that the part has changed, or was still there at this time. */
  touch(part: Part, at: number): void;
}

function leaveStatus(filer: Filer, { part, runs }: PodFile, at: number): void {
  for (const run of part.inStatus.flatMap((id) => runs.get(id) ?? [])) filer.touch(run, at);
  filer.touch(part, at);
  part.inStatus = [];
}

function leave(filer: Filer, pod: PodFile, at: number): void {
  if (!pod.part.gone) leaveStatus(filer, pod, at);
  pod.part.gone = true;
}

/** The runs of which this status is the first to tell some stage. */
function fileStatus(filer: Filer, pod: PodFile, fact: PodFact, { at, seq }: IndexEntry): RunPart[] {
  const { part, runs } = pod;
  const { controller, uid } = part;
  leaveStatus(filer, pod, at);
  Object.assign(part, { node: fact.node, revision: fact.revision, gone: false });
  const told = new Set<RunPart>();
  for (const { name: container, state, lastState, ready } of fact.containers) {
    for (const each of [lastState, state]) {
      if (!each || each.kind === 'waiting') continue;
      const unseen = { stages: [], wasReady: false, examined: false, end: null };
      if (!runs.has(each.runId))
        filer.create({ kind: 'run', controller, uid, run: each.runId, container, ...unseen }, at);
      const run = runs.get(each.runId);
      if (!run) continue;
      part.inStatus.push(run.run);
      if (each.kind === 'terminated') run.end ??= { at, seq, exitCode: each.exitCode };
      else run.wasReady ||= ready;
      const stages = [
        each.kind === 'running' && ready ? 'ready' : each.kind,
        ...(state.kind === 'waiting' ? [`waiting ${state.reason}`] : []),
      ].filter((stage) => !run.stages.includes(stage));
      run.stages.push(...stages);
      if (stages.length > 0) told.add(run);
    }
  }
  return [...told];
}

function partsIn(filer: Filer, file: ControllerFile, observation: Observation, entry: IndexEntry): Part[] {
  const { part, pods } = file;
  const { at } = observation;
  if ('run' in observation) {
    const pod = pods.get(observation.run.podUid);
    const run = pod?.runs.get(observation.run.id);
    if (!pod || !run) return [];

    run.examined ||=
      observation.type === 'log' ? observation.lines.length > 0 : observation.type !== 'signal-lost';
    return [run];
  }
  switch (observation.type) {
    case 'pod': {
      const { uid, name } = observation.pod;
      const unseen = { node: null, revision: null, gone: false, heldLease: false, inStatus: [] };
      if (!pods.has(uid))
        filer.create({ kind: 'pod', controller: part.controller, uid, name, ...unseen }, at);
      const pod = pods.get(uid);
      const runs = pod ? fileStatus(filer, pod, observation.pod, entry) : [];
      return runs.length > 0 || !pod ? runs : [pod.part];
    }
    case 'pod-gone': {
      const pod = pods.get(observation.podUid);
      if (pod) leave(filer, pod, at);
      return pod ? [pod.part] : [];
    }
    case 'event':
      return [pods.get(observation.event.about.uid ?? '')?.part ?? part];
    case 'workload':
      part.gone = null;
      break;
    case 'workload-gone':
      part.gone = observation.unwatched ? 'unwatched' : 'deleted';
      for (const pod of pods.values()) leave(filer, pod, at);
      break;
    case 'lease':
      for (const { part: pod } of pods.values()) {
        if (pod.heldLease || pod.gone || !observation.lease.holder?.startsWith(pod.name)) continue;
        pod.heldLease = true;
        filer.touch(pod, at);
      }
  }
  return [part];
}

/** None for what the model would ignore too, such as the log of a run that no status has named. */
export function partsFor(filer: Filer, observation: Observation, entry: IndexEntry): Part[] {
  const { catalog } = filer;
  const { at, type } = observation;
  const controller = controllerOf(observation);
  if (controller === null) {
    if (!catalog.cluster) filer.create({ kind: 'cluster' }, at);
    return catalog.cluster ? [catalog.cluster] : [];
  }
  if (type === 'workload' && !catalog.files.has(controller))
    filer.create({ kind: 'controller', controller, gone: null, dropped: [] }, at);
  const file = catalog.files.get(controller);
  if (!file || (file.part.gone && type !== 'workload' && type !== 'workload-gone')) return [];
  return partsIn(filer, file, observation, entry);
}
