import type { Observation } from '../../lib/observations/observation';
import { onAbort } from '../system/deadline';
import { FRESHNESS, LEASE_RENEWAL_INTERVAL_MS } from '../collect/limits';
import type { ApiHealth, WatchedObject } from '../collect/api-health';

/** A pod's status changes within moments of these. */
const STATUS_FOLLOWS = ['Started', 'Killing'];
/** An older event comes from a list, and its status came long ago. */
const RECENT_EVENT_MS = 60_000;

/** Catches a silent watch by what it fails to say, long before a missing bookmark would. */
export class MissedUpdates {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly apiHealth: ApiHealth,
    signal: AbortSignal,
  ) {
    onAbort(signal, () => this.timers.forEach((timer) => clearTimeout(timer)));
  }

  note(observation: Observation): void {
    if (observation.type === 'lease') {
      const { namespace, name, holder, durationMs } = observation.lease;
      if (holder === null || durationMs === null) return;
      const overdueMs = Math.min(Math.max(durationMs, 2 * LEASE_RENEWAL_INTERVAL_MS), 3_600_000);
      this.doubtAfter(overdueMs, { resource: 'leases', namespace, name });
    } else if (observation.type === 'event') {
      const { about, reason, lastAt } = observation.event;
      const isRecent = observation.at - (lastAt ?? 0) < RECENT_EVENT_MS;
      if (about.kind !== 'Pod' || !isRecent || !STATUS_FOLLOWS.includes(reason)) return;
      const [namespace = ''] = observation.controller.split('/');
      this.doubtAfter(FRESHNESS.graceMs, { resource: 'pods', namespace, name: about.name });
    }
  }

  private doubtAfter(ms: number, object: WatchedObject): void {
    const key = `${object.resource}/${object.namespace}/${object.name}`;
    clearTimeout(this.timers.get(key));
    const trip = (): void => {
      this.timers.delete(key);
      this.apiHealth.doubt(object);
    };
    this.timers.set(key, setTimeout(trip, ms));
  }
}
