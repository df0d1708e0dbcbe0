import { controllerKey, type ControllerKey } from '../../lib/observations/key';
import type { BlindSpot, Observation } from '../../lib/observations/observation';
import type { Journal } from './journal';
import { LogResume } from './log-resume';

const grants = ['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'];

/** Matches what was stored with what the cluster says now. */
export class Resync {
  /** Stored controllers that the cluster has not shown again. */
  readonly unconfirmed = new Set<ControllerKey>();
  private readonly unconfirmedPods = new Map<string, ControllerKey>();
  private readonly logs = new Map<string, LogResume>();
  private readonly spots = new Map<string, BlindSpot>();

  constructor(
    private readonly journal: Journal,
    private readonly namespaces: string[],
    private readonly seenAt: number,
  ) {
    for (const { key, pods } of journal.present.values()) {
      this.unconfirmed.add(key);
      for (const [uid, pod] of pods) {
        if (!pod.gone) this.unconfirmedPods.set(uid, key);
        for (const id of pod.inStatus) this.logs.set(`${uid} ${id}`, new LogResume());
      }
    }
  }

  inScope(key: ControllerKey): boolean {
    return this.namespaces.length === 0 || this.namespaces.includes(key.split('/')[0] ?? '');
  }

  noteStored(observation: Observation): void {
    if (observation.type !== 'log') return;
    const { controller, run, lines, caughtUp, at } = observation;
    const log = this.logs.get(`${run.podUid} ${run.id}`);
    if (!log) return;
    log.noteStored(lines);
    const stored = this.journal.present.get(controller)?.pods.get(run.podUid)?.runs.get(run.id);
    log.complete ||= caughtUp && at >= (stored?.statuses.get('terminated')?.at ?? Infinity);
  }

  /** The observation without what is known already, or null if that is all of it. */
  admit(observation: Observation): Observation | null {
    switch (observation.type) {
      case 'workload':
        this.unconfirmed.delete(controllerKey(observation.workload));
        break;
      case 'pod':
        this.unconfirmedPods.delete(observation.pod.uid);
        break;
      case 'blind-spot':
        this.spots.set(observation.spot.id, observation.spot);
        break;
      case 'blind-spot-cleared':
        this.spots.delete(observation.id);
        break;
      case 'workload-gone':
        this.forgetLogs(observation.controller);
        break;
      case 'log':
      case 'signal-lost': {
        const log = this.logs.get(`${observation.run.podUid} ${observation.run.id}`);
        if (observation.type === 'log') return log?.continueWith(observation) ?? observation;
        // The kubelet may have let go of a log that whyz has in full.
        if (observation.signal === 'log' && log?.complete) return null;
      }
    }
    return observation;
  }

  /** Once the lists are in: what they lack, though they could have shown it. */
  vanished(now: number): Observation[] {
    const gone: Observation[] = [];
    for (const [podUid, controller] of this.unconfirmedPods) {
      if (this.unconfirmed.has(controller) || this.isHidden(controller, ['pods'])) continue;
      this.unconfirmedPods.delete(podUid);
      // Nobody saw it run any later than this.
      gone.push({ type: 'pod-gone', at: this.seenAt, controller, podUid });
    }
    for (const controller of this.unconfirmed) {
      const [namespace, kind = ''] = controller.split('/');
      const unsought = kind === 'Pod' && this.namespaces.length === 0 && namespace !== 'kube-system';
      if (unsought || this.isHidden(controller, ['workloads', `${kind.toLowerCase()}s`, ...grants])) continue;
      this.unconfirmed.delete(controller);
      this.forgetLogs(controller);
      gone.push({ type: 'workload-gone', at: now, controller });
    }
    return gone;
  }

  /** If it comes back the model starts afresh, and needs each log from its start. */
  private forgetLogs(key: ControllerKey): void {
    for (const [uid, pod] of this.journal.present.get(key)?.pods ?? []) {
      for (const id of pod.runs.keys()) this.logs.delete(`${uid} ${id}`);
    }
  }

  private isHidden(key: ControllerKey, resources: string[]): boolean {
    const [namespace] = key.split('/');
    const hides = (spot: BlindSpot): boolean =>
      resources.includes(spot.resource) && (spot.namespace ?? namespace) === namespace;
    return !this.inScope(key) || [...this.spots.values()].some(hides);
  }
}
