import { podOfAttempt } from '../attempt/gather';
import { fold } from '../model/fold';
import { adoptController } from '../model/fold-workload';
import { sampleOf } from '../model/sample';
import { emptyCluster, isLive, type ControllerState, type PodReport } from '../model/state';
import type { ControllerKey } from '../observations/key';
import type { Attention, Observation } from '../observations/observation';
import type { Question } from '../observations/questions';
import type { ControllerDetail, LogEntry } from '../view/detail';
import type { ControllerEntry } from '../view/entry';
import { compareEntries } from '../view/order';
import { accessTo, allRights, type Rights } from '../view/rights';
import type { ClusterStatus } from '../view/source';
import { assess } from '../verdict/assess';
import type { Assessment } from '../verdict/assessment';
import { logEntryOf } from './attempt-view';
import { attentionByPod } from '../verdict/attention';
import { detailOf } from './detail-view';
import { entryOf } from './entry-view';
import { fewPods, Judgements } from '../verdict/judgements';
import { clockOffsetAt, onOneClock } from '../verdict/node-clocks';
import { outlineOf, type Outline } from './outline';
import { questionsOf } from '../verdict/questions';
import { concealmentOf } from '../access/conceal';
import { restrict } from '../access/restrict';
import { rankContainers } from '../verdict/live-containers';
import { inContext } from '../text/in-context';

/** An entry, with all that it was drawn from. */
export interface Standing {
  assessment: Assessment;
  entry: ControllerEntry;
}

interface View extends Standing {
  entryJson: string;
}

interface RestrictedView extends View {
  /** The full assessment that it was made from. */
  of: Assessment;
  judgements: Judgements;
}

interface Reading extends View {
  /** By what they conceal. */
  restricted: Map<string, RestrictedView>;
  attention: Map<string, Attention>;
  clusterVersion: number;
  version: number;
}

/** Rules also depend on the time, so a reading goes stale even when nothing was observed. */
const refreshMs = { steady: 5000, healthy: 2000, otherwise: 500 };

/** With this many pods, one or another is always changing, and each reading passes over them all. */
export const crowd = { pods: 2000, refreshMs: 500 };

const maxRestrictedViews = 16;

function lifetimeOf({ entry, attention }: Reading): number {
  if (entry.verdict !== 'healthy') return refreshMs.otherwise;
  return attention.size > 0 ? refreshMs.healthy : refreshMs.steady;
}

function viewOf(assessment: Assessment, fresh: ControllerEntry, earlier: View | undefined): View {
  const entryJson = JSON.stringify(fresh);
  return { assessment, entry: entryJson === earlier?.entryJson ? earlier.entry : fresh, entryJson };
}

/** Copies, because the model changes its pods while a reading still holds. */
function podsOutside(sample: Set<string>, { pods }: ControllerState): PodReport[] {
  const outside: PodReport[] = [];
  for (const pod of pods.values())
    if (isLive(pod) && !sample.has(pod.fact.uid)) outside.push({ fact: pod.fact, status: pod.status });
  return outside;
}

/** The model and its views: observations go in, and what the screens show comes out. */
export class ClusterModel {
  private readonly cluster = emptyCluster();
  private readonly readings = new WeakMap<ControllerState, Reading>();
  private readonly judgements = new Judgements();
  private clusterVersion = 0;
  private nodesVersion = 0;

  /** Null while kubectl's current context is the cluster's. */
  kubeContext: string | null = null;

  apply(observation: Observation): void {
    fold(this.cluster, observation);
    if (observation.type === 'node') this.nodesVersion++;
    else if (!('controller' in observation) && observation.type !== 'workload') this.clusterVersion++;
  }

  /** True also for one that is gone, and still has its page. */
  has(key: ControllerKey): boolean {
    return this.find(key) !== undefined;
  }

  /** Takes over one controller's state. The other model shares it afterwards, and is to be dropped. */
  adopt(key: ControllerKey, from: ClusterModel): void {
    const controller = from.find(key);
    if (!controller) return;
    adoptController(this.cluster, controller, from.cluster);
    this.readings.delete(controller);
  }

  /** Of the present controllers, without judging any. */
  keys(): ControllerKey[] {
    return [...this.cluster.controllers.keys()];
  }

  standing(key: ControllerKey, now: number, rights: Rights = allRights): Standing | null {
    const controller = this.find(key);
    return controller ? this.view(controller, now, rights) : null;
  }

  /** Worst first, without those that are gone. An entry that has not changed is the same object as before. */
  entries(now: number, rights: Rights = allRights): ControllerEntry[] {
    return [...this.cluster.controllers.values()]
      .flatMap((controller) => this.view(controller, now, rights)?.entry ?? [])
      .sort(compareEntries);
  }

  detail(
    key: ControllerKey,
    attemptId: string | null,
    now: number,
    rights: Rights = allRights,
  ): ControllerDetail | null {
    const view = this.standing(key, now, rights);
    return view ? inContext(detailOf(view.assessment, view.entry, attemptId), this.kubeContext) : null;
  }

  outline(key: ControllerKey, now: number, rights: Rights = allRights): Outline | null {
    const controller = this.cluster.controllers.get(key);
    const view = controller && this.view(controller, now, rights);
    return view ? outlineOf(view.assessment, view.entry) : null;
  }

  log(key: ControllerKey, attemptId: string, rights: Rights = allRights): LogEntry[] {
    const controller = this.find(key);
    if (!controller || accessTo(rights, controller.workload.namespace) !== 'logs') return [];
    const pod = controller.pods.get(podOfAttempt(controller, attemptId) ?? '');
    const log = pod?.runs.get(attemptId)?.log;
    if (!pod || !log) return [];
    const offsetMs = clockOffsetAt(controller.gone?.cluster ?? this.cluster, pod.fact);
    return (offsetMs === 0 ? log : log.unskewed(offsetMs)).lines().map(logEntryOf);
  }

  status(): ClusterStatus {
    const { name, outage, observedSince, surveyed, workloadsSeen, blindSpots } = this.cluster;
    return {
      cluster: name,
      connection: outage ? 'unreachable' : observedSince === null ? 'connecting' : 'connected',
      error: outage?.reason ?? null,
      staleSince: observedSince === null ? null : (outage?.since ?? null),
      observedSince,
      surveyed,
      workloadsSeen,
      blindSpots: [...blindSpots.values()],
    };
  }

  attention(key: ControllerKey, podUid: string, now: number): Attention {
    const controller = this.cluster.controllers.get(key);
    return (controller && this.glance(controller, now).attention.get(podUid)) ?? 'steady';
  }

  /** The uids of the pods to examine, most telling first; null for all. `opened` are attempts that someone looks at. */
  sample(key: ControllerKey, opened: string[]): Set<string> | null {
    const controller = this.cluster.controllers.get(key);
    const sample = controller && sampleOf(controller);
    return sample
      ? new Set([...opened.flatMap((id) => podOfAttempt(controller, id) ?? []), ...sample])
      : null;
  }

  questions(key: ControllerKey, now: number): Question[] {
    const controller = this.cluster.controllers.get(key);
    return controller ? questionsOf(this.glance(controller, now).assessment.liveContainers) : [];
  }

  private find(key: ControllerKey): ControllerState | undefined {
    return this.cluster.controllers.get(key) ?? this.cluster.gone.get(key);
  }

  private view(controller: ControllerState, now: number, rights: Rights): View | null {
    if (accessTo(rights, controller.workload.namespace) === 'nothing') return null;
    let reading = this.read(controller, now);
    const concealment = rights.everywhere === 'logs' ? '' : concealmentOf(controller, rights);
    if (concealment === '') return reading;

    const earlier = reading.restricted.get(concealment);
    if (earlier?.of === reading.assessment) return earlier;
    // Concealing reads the model again, and must find what the full reading found.
    if (reading.version !== this.versionOf(controller)) reading = this.readAfresh(controller, now);
    const judgements = earlier?.judgements ?? new Judgements();
    const { assessment, warnings } = restrict(reading.assessment, rights, judgements.judgeFor(controller));
    const view = viewOf(assessment, inContext(entryOf(assessment, warnings), this.kubeContext), earlier);
    if (!earlier && reading.restricted.size >= maxRestrictedViews) reading.restricted.clear();
    reading.restricted.set(concealment, { ...view, of: reading.assessment, judgements });
    return view;
  }

  /** Collectors ask for each pod in turn, and must not cause a new reading of all the others each time. */
  private glance(controller: ControllerState, now: number): Reading {
    const earlier = this.readings.get(controller);
    const goodForMs = controller.pods.size > fewPods ? Math.min(2000, controller.pods.size * 4) : 0;
    return earlier && Math.abs(now - earlier.assessment.now) < goodForMs
      ? earlier
      : this.read(controller, now);
  }

  private assess(observed: ControllerState, present: number): Assessment {
    const { cluster, at: now } = observed.gone ?? { cluster: this.cluster, at: present };
    const sample = cluster.isSnapshot ? null : sampleOf(observed);
    const controller = onOneClock(cluster, observed);
    const judge = this.judgements.judgeFor(controller);
    const histories = assess(cluster, controller, sample, now, judge);
    const unexamined = sample ? podsOutside(sample, controller) : [];
    return {
      cluster,
      controller,
      histories,
      liveContainers: rankContainers(histories),
      sample,
      unexamined,
      now,
    };
  }

  /** Nodes count with the controller's own changes, since they come in thousands as its pods do. */
  private versionOf({ version }: ControllerState): number {
    return version + this.nodesVersion;
  }

  private stillHolds(reading: Reading, controller: ControllerState, now: number): boolean {
    if (controller.gone) return true;
    if (reading.clusterVersion !== this.clusterVersion) return false;
    const ageMs = Math.abs(now - reading.assessment.now);
    if (reading.version === this.versionOf(controller)) return ageMs < lifetimeOf(reading);
    return controller.pods.size >= crowd.pods && ageMs < crowd.refreshMs;
  }

  private read(controller: ControllerState, now: number): Reading {
    const earlier = this.readings.get(controller);
    return earlier && this.stillHolds(earlier, controller, now) ? earlier : this.readAfresh(controller, now);
  }

  private readAfresh(controller: ControllerState, now: number): Reading {
    const earlier = this.readings.get(controller);
    const assessment = this.assess(controller, now);
    const reading: Reading = {
      ...viewOf(assessment, inContext(entryOf(assessment), this.kubeContext), earlier),
      restricted: earlier?.restricted ?? new Map<string, RestrictedView>(),
      attention: attentionByPod(assessment.liveContainers),
      clusterVersion: this.clusterVersion,
      version: this.versionOf(controller),
    };
    this.readings.set(controller, reading);
    return reading;
  }
}
