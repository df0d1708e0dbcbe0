import { IncidentTracker } from '../../lib/incident/tracker';
import type { ControllerKey } from '../../lib/observations/key';
import type { BlindSpot, Observation } from '../../lib/observations/observation';
import { ClusterModel } from '../../lib/present/cluster-model';
import type { IncidentRecord } from '../../lib/incident/record';
import { stableRunMs } from '../../lib/verdict/live-containers';
import { controllerOf } from '../recording/narrow';
import type { ControllerFile } from './catalog';
import { bySubject, states } from './index-entry';
import type { Journal } from './journal';
import { Resync } from './resync';
import { defaultRetention, prune } from './retention';
import { inScope, type HistoryScope } from './scope';
import { clusterRows, clusterRowsAt, controllerRows, observationsOf } from './selection';
import { joinIncidents } from '../../lib/incident/join';

/** What an earlier whyz left. */
export interface Stored {
  journal: Journal;
  seenAt: number | null;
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

/** The write-ahead log, and what comes between two passes, must fit too. */
const spareBytes = 16 * 2 ** 20;

/** A blind spot clears when its list starts to arrive, not when it is complete. */
const listGraceMs = 10_000;
const scopesKept = 500;

function newestOfEach(records: IncidentRecord[]): IncidentRecord[] {
  return [
    ...new Map(records.toSorted((a, b) => a.from - b.from).map((record) => [record.key, record])).values(),
  ];
}

/** A model that starts from what the present needs of a journal, and that journal kept in step with it. */
export class Recorder {
  readonly model = new ClusterModel();
  readonly journal: Journal;
  /** The model has only a part of what is stored of these. */
  readonly partial = new Set<ControllerKey>();
  incidents: IncidentTracker;
  /** Told of everything that goes into the model and the journal. */
  readonly listeners = new Set<(observation: Observation) => void>();
  private readonly resync: Resync;
  private readonly seenAt: number;
  private isRestored = false;
  private settleAt: number | null = null;

  constructor(
    private readonly scope: HistoryScope,
    stored: Stored,
    private readonly exists: (key: ControllerKey) => boolean,
    now: number,
  ) {
    this.journal = stored.journal;
    this.model.kubeContext = scope.kubeContext ?? null;
    prune(this.journal, defaultRetention, now, () => false);
    // The last instant was seen, and an incident's worst moment may be that one.
    this.seenAt = Math.min(stored.seenAt ?? now, now) + 1;
    this.resync = new Resync(this.journal.catalog, scope, this.seenAt);
    this.incidents = this.trackerFrom(this.seenAt);
  }

  /** One controller at each step. */
  *restore(now: number): Generator<void> {
    const { journal, seenAt, scope } = this;
    if (!journal.catalog.cluster && journal.catalog.files.size === 0) return;
    const files = [...journal.catalog.files.values()].filter(
      ({ part }) => part.gone === null && inScope(scope, part.controller),
    );
    for (const file of files) yield this.load(file);
    // The others describe one run of whyz, and would be false in this one.
    const lasting = clusterRowsAt(journal, files, Infinity).filter(({ subject }) =>
      /^(?:node |connection$)/.test(subject),
    );
    for (const observation of observationsOf(journal, lasting)) this.model.apply(observation);
    const reason = 'whyz was not running, or had yet to reach the cluster.';
    this.take({ type: 'disconnected', at: seenAt, cluster: scope.cluster, reason });
    for (const [subject, series] of bySubject(clusterRows(journal, []))) {
      if (subject.startsWith('spot ') && series.at(-1)?.state !== states.gone)
        journal.add({ type: 'blind-spot-cleared', at: seenAt, id: subject.slice('spot '.length) });
    }
    this.take({ type: 'blind-spot', at: Math.max(now, seenAt), spot: unconfirmedSpot });
    this.isRestored = true;
  }

  apply(observation: Observation): void {
    const key = observation.type === 'workload' ? controllerOf(observation) : null;
    const returns = key !== null && this.resync.unconfirmed.has(key);
    const admitted = this.resync.admit(observation);
    if (!admitted) return;
    const file = key === null ? undefined : this.journal.catalog.files.get(key);
    if (file?.part.gone) this.load(file);
    this.take(admitted);
    // The collectors say nothing of a controller that serves no webhook, so a stored one must be withdrawn.
    if (returns) this.take({ type: 'webhooks', at: admitted.at, controller: key, webhooks: [] });
    if (admitted.type === 'workload-gone') this.trackIncidents(admitted.at);
    if (admitted.type === 'connected') this.noteScope(admitted.at);
    if (admitted.type === 'surveyed') {
      this.settle(admitted.at);
      if (this.isRestored) this.take({ type: 'blind-spot-cleared', at: admitted.at, id: unconfirmedSpot.id });
    } else if (admitted.type === 'blind-spot-cleared' && this.model.status().surveyed) {
      this.settleAt = admitted.at + listGraceMs;
    }
  }

  /** Called about once a second. */
  trackIncidents(now: number): void {
    if (!this.model.status().surveyed) return;
    for (const record of this.incidents.step(this.model, now)) this.journal.ledger.saveIncident(record);
  }

  allIncidents(): IncidentRecord[] {
    for (const record of this.incidents.latest()) this.journal.ledger.saveIncident(record);
    return this.journal.ledger.incidents({ from: -Infinity, to: Infinity });
  }

  /** Those that this whyz saw while another wrote the journal, until `seenAt`. */
  addLaterIncidents(later: IncidentRecord[], seenAt: number): void {
    for (const record of joinIncidents(this.incidents.latest(), later, seenAt))
      this.journal.ledger.saveIncident(record);
    this.incidents = this.trackerFrom(this.seenAt);
  }

  /** Those that a controller had before whyz listed any, found after this whyz has begun to track its own. */
  addEarlierIncidents(key: ControllerKey, earlier: IncidentRecord[]): void {
    const { ledger, catalog } = this.journal;
    const part = catalog.files.get(key)?.part;
    const seenAt = part?.unlistedUntil;
    if (!part || seenAt === undefined) return;
    delete part.unlistedUntil;
    ledger.changed(part);
    for (const record of this.incidents.latest()) if (record.key === key) ledger.saveIncident(record);
    const later = ledger.incidents({ from: seenAt, to: Infinity }, key);
    for (const record of later) ledger.removeIncident(record);
    const joined = joinIncidents(newestOfEach(earlier), later, seenAt);
    for (const record of [...earlier, ...joined]) ledger.saveIncident(record);
    for (const record of newestOfEach(joined)) this.incidents.resume(record);
  }

  /** Called now and then. */
  tidy(now: number): void {
    if (now >= (this.settleAt ?? Infinity) && this.model.status().connection === 'connected')
      this.settle(now);
    const maxBytes = (defaultRetention.maxBytes - spareBytes) / this.journal.ledger.overhead();
    prune(this.journal, { ...defaultRetention, maxBytes }, now, (key) => !this.resync.unconfirmed.has(key));
  }

  /** It starts from each controller's newest incident, if that may still go on or reopen. */
  private trackerFrom(at: number): IncidentTracker {
    return new IncidentTracker(
      newestOfEach(this.journal.ledger.incidents({ from: at - stableRunMs, to: Infinity })),
    );
  }

  private load(file: ControllerFile): void {
    const key = file.part.controller;
    const isKnown = this.model.has(key);
    this.resync.expectAgain(key);
    const rows = controllerRows(this.journal, file, Infinity, isKnown ? 'pods' : 'verdict', {
      evenIfGone: true,
    });
    for (const observation of observationsOf(this.journal, rows)) {
      this.resync.noteStored(observation);
      if (!isKnown) this.model.apply(observation);
    }
    if (!isKnown) this.partial.add(key);
  }

  private noteScope(from: number): void {
    const { cluster } = this.journal.catalog;
    const { namespaces } = this.scope;
    if (!cluster || (cluster.scopes?.at(-1)?.namespaces ?? []).join() === namespaces.join()) return;
    cluster.scopes = [...(cluster.scopes ?? []), { from, namespaces }].slice(-scopesKept);
  }

  private settle(now: number): void {
    this.settleAt = null;
    for (const observation of this.resync.vanished(now, this.exists)) this.take(observation);
  }

  private take(observation: Observation): void {
    this.model.apply(observation);
    this.journal.add(observation);
    for (const listener of this.listeners) listener(observation);
  }
}
