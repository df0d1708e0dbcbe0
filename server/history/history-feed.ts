import type { ControllerKey } from '../../lib/observations/key';
import type { BlindSpot, Observation } from '../../lib/observations/observation';
import { LiveFeed } from '../feed/live-feed';
import type { Recording } from '../recording/format';
import { controllerOf, narrowToControllers } from '../recording/narrow';
import { Journal } from './journal';
import type { Past } from './open';
import { condense, defaultRetention, memoryBytes, prune, type Retention } from './retention';
import { Resync } from './resync';

export interface HistoryScope {
  /** The context's name. */
  cluster: string;
  namespaces: string[];
}

/** As a blind spot on pods, it keeps every verdict `unknown` until the cluster has had its say. */
const unconfirmedSpot: BlindSpot = {
  id: 'history-unconfirmed',
  namespace: null,
  resource: 'pods',
  problem: 'Restored from history, and not yet checked against the cluster',
  hides: 'What has changed since whyz last ran.',
  remedy: null,
};

const thinnedSpot: BlindSpot = {
  id: 'export-thinned',
  namespace: null,
  resource: 'recording',
  problem: 'The history was too large for one export',
  hides: 'Some past runs, the oldest and most ordinary first.',
  remedy: null,
};

/** A blind spot clears when its list starts to arrive, not when it is complete. */
const listGraceMs = 10_000;

/** A live feed that starts from what was stored, and keeps a journal of what it is told. */
export class HistoryFeed extends LiveFeed {
  journal: Journal;
  private readonly resync: Resync;
  /** Stored controllers that this whyz cannot see. They are kept, but not shown as if it could. */
  private readonly withheld = new Set<ControllerKey>();
  private readonly restored: boolean;
  private settleAt: number | null = null;

  constructor(
    private readonly scope: HistoryScope,
    past: Past | null,
    private readonly retention: Retention = defaultRetention,
    now: number = Date.now(),
  ) {
    super();
    this.journal = past?.journal ?? new Journal();
    prune(this.journal, retention, now, () => false);
    const seenAt = Math.min(past?.seenAt ?? now, now);
    this.resync = new Resync(this.journal, scope.namespaces, seenAt);
    this.restored = this.journal.ledger.bytes > 0;
    if (this.restored) this.restore(seenAt, now);
  }

  override apply(observation: Observation): void {
    const key = observation.type === 'workload' ? controllerOf(observation) : null;
    const returns = key !== null && this.resync.unconfirmed.has(key);
    const admitted = this.resync.admit(observation);
    if (!admitted) return;
    if (key !== null && this.withheld.delete(key)) {
      for (const stored of this.stored((each) => each === key)) if (controllerOf(stored)) super.apply(stored);
    }
    this.take(admitted);
    // The collectors say nothing of a controller that serves no webhook, so a stored one must be withdrawn.
    if (returns) this.take({ type: 'webhooks', at: admitted.at, controller: key, webhooks: [] });
    if (admitted.type === 'surveyed') {
      this.settle(admitted.at);
      if (this.restored) this.take({ type: 'blind-spot-cleared', at: admitted.at, id: unconfirmedSpot.id });
    } else if (admitted.type === 'blind-spot-cleared' && this.current().source.surveyed) {
      this.settleAt = admitted.at + listGraceMs;
    }
  }

  /** Shows something about this whyz, which is no part of the cluster's history. */
  announce(observation: Observation): void {
    super.apply(observation);
  }

  /** Called now and then. `maxBytes` is for a journal that must fit in memory. */
  tidy(now: number, maxBytes: number = this.retention.maxBytes): void {
    if (now >= (this.settleAt ?? Infinity) && this.current().source.connection === 'connected')
      this.settle(now);
    prune(this.journal, { ...this.retention, maxBytes }, now, (key) => !this.resync.unconfirmed.has(key));
  }

  record(wanted: (key: ControllerKey) => boolean, now: number = Date.now()): Recording {
    const shown = this.stored((key) => this.resync.inScope(key) && !this.withheld.has(key) && wanted(key));
    const condensed = this.journal.ledger.bytes <= memoryBytes ? null : condense(shown);
    const observations = [...(condensed?.ledger.observations() ?? shown)];
    const startsAt = observations.reduce((first, { at }) => Math.min(first, at), now);
    const endsAt = observations.reduce((last, { at }) => Math.max(last, at), now);
    if (this.journal.isThinned || condensed?.isThinned)
      observations.unshift({ type: 'blind-spot', at: startsAt, spot: thinnedSpot });
    const header = { cluster: this.scope.cluster, startsAt, endsAt, opensAt: endsAt };
    return narrowToControllers({ header, observations }, wanted);
  }

  private *stored(wanted: (key: ControllerKey) => boolean): Generator<Observation> {
    for (const observation of this.journal.ledger.observations()) {
      const key = controllerOf(observation);
      if (key === null || wanted(key)) yield observation;
    }
  }

  private restore(seenAt: number, now: number): void {
    for (const observation of this.stored((key) => this.resync.inScope(key))) {
      this.resync.noteStored(observation);
      super.apply(observation);
    }
    const reason = 'whyz was not running, and has yet to reach the cluster.';
    this.take({ type: 'disconnected', at: seenAt, cluster: this.scope.cluster, reason });
    this.take({ type: 'blind-spot', at: now, spot: unconfirmedSpot });
  }

  private settle(now: number): void {
    this.settleAt = null;
    for (const observation of this.resync.vanished(now)) this.take(observation);
    for (const controller of this.resync.unconfirmed) {
      this.withheld.add(controller);
      super.apply({ type: 'workload-gone', at: now, controller });
    }
  }

  private take(observation: Observation): void {
    super.apply(observation);
    this.journal.add(observation);
  }
}
