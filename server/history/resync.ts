import { controllerKey, type ControllerKey } from '../../lib/observations/key';
import type { BlindSpot, Observation } from '../../lib/observations/observation';
import type { Catalog } from './catalog';
import { LogResume } from './log-resume';
import { inScope, type HistoryScope } from './scope';

const grants = ['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'];

/** Matches what was stored with what the cluster says now. */
export class Resync {
  /** Stored controllers that the cluster has not shown again. */
  readonly unconfirmed = new Set<ControllerKey>();
  private readonly unconfirmedPods = new Map<string, ControllerKey>();
  private readonly logs = new Map<ControllerKey, Map<string, LogResume>>();
  private readonly spots = new Map<string, BlindSpot>();

  constructor(
    private readonly catalog: Catalog,
    private readonly scope: HistoryScope,
    private readonly seenAt: number,
  ) {
    for (const [key, { part, pods }] of catalog.files) {
      if (part.gone !== 'deleted') this.unconfirmed.add(key);
      for (const [uid, pod] of pods) if (!pod.part.gone) this.unconfirmedPods.set(uid, key);
    }
  }

  /** The collectors will read its logs from their start again. `noteStored` says what is known of them. */
  expectAgain(key: ControllerKey): void {
    this.logs.set(key, new Map());
  }

  noteStored(observation: Observation): void {
    if (observation.type !== 'log') return;
    const { controller, run, lines, caughtUp, at } = observation;
    const logs = this.logs.get(controller);
    const log = logs?.get(run.id) ?? new LogResume();
    logs?.set(run.id, log);
    log.noteStored(lines);
    const stored = this.catalog.files.get(controller)?.pods.get(run.podUid)?.runs.get(run.id);
    log.complete ||= caughtUp && at >= (stored?.end?.at ?? Infinity);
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
        this.logs.delete(observation.controller);
        break;
      case 'log':
      case 'signal-lost': {
        const log = this.logs.get(observation.controller)?.get(observation.run.id);
        if (observation.type === 'log') return log?.continueWith(observation) ?? observation;
        // The kubelet may have let go of a log that whyz has in full.
        if (observation.signal === 'log' && log?.complete) return null;
      }
    }
    return observation;
  }

  /** Once the lists are in: what they lack. A workload counts as deleted only if they could have shown it. */
  vanished(now: number, exists: (key: ControllerKey) => boolean): Observation[] {
    const gone: Observation[] = [];
    for (const [podUid, controller] of this.unconfirmedPods) {
      if (this.unconfirmed.has(controller) || this.isHidden(controller, ['pods'])) continue;
      this.unconfirmedPods.delete(podUid);
      // Nobody saw it run any later than this.
      if (this.catalog.files.get(controller)?.pods.get(podUid)?.part.gone === false)
        gone.push({ type: 'pod-gone', at: this.seenAt, controller, podUid });
    }
    for (const controller of this.unconfirmed) {
      const [namespace, kind = ''] = controller.split('/');
      const unsought = kind === 'Pod' && this.scope.namespaces.length === 0 && namespace !== 'kube-system';
      const hiding = ['workloads', `${kind.toLowerCase()}s`, ...grants];
      const unwatched = unsought || this.isHidden(controller, hiding) || exists(controller);
      if (!unwatched) this.unconfirmed.delete(controller);
      else if (this.catalog.files.get(controller)?.part.gone !== null) continue;
      gone.push({ type: 'workload-gone', at: now, controller, ...(unwatched && { unwatched }) });
    }
    return gone;
  }

  private isHidden(key: ControllerKey, resources: string[]): boolean {
    const [namespace] = key.split('/');
    const hides = (spot: BlindSpot): boolean =>
      resources.includes(spot.resource) && (spot.namespace ?? namespace) === namespace;
    return !inScope(this.scope, key) || [...this.spots.values()].some(hides);
  }
}
