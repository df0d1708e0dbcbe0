import { LRUCache } from 'lru-cache';
import { incidentFor } from '../../lib/incident/record';
import type { BlindSpot } from '../../lib/observations/observation';
import { outagesIn } from '../../lib/observations/outages';
import { plural } from '../../lib/text/format';
import type { ControllerEntry } from '../../lib/view/entry';
import { causeLabels, warningLabels } from '../../lib/view/finding';
import type { IncidentReport } from '../../lib/view/incident';
import { compareEntries } from '../../lib/view/order';
import { allRights, type Rights } from '../../lib/view/rights';
import type { PastStatus } from '../../lib/view/source';
import {
  selectorOf,
  type Export,
  type ExportQuery,
  type IncidentQuery,
  type MomentQuery,
  type Past,
  type PastMoment,
  type Selector,
} from '../feed/past';
import { answerFrom, incidentReport, isWanted } from '../feed/past-answers';
import { permitted } from '../recording/restrict';
import { linesOf } from '../recording/write';
import { lastAtOf, type ControllerFile } from './catalog';
import type { Journal } from './journal';
import { Replay } from './replay';
import { defaultRetention } from './retention';
import { inScope, isSpotInScope, withinScope, type HistoryScope } from './scope';
import { clusterRows, observationsOf } from './selection';
import { exportBytes, storedExport } from './stored-export';
import type { Span } from '../../lib/view/detail';
import { narrowerThan, wasDropped } from './gaps';

/** A list and a page, for each of two viewers. */
const replaysKept = 4;
const labels: Record<string, string> = { ...causeLabels, ...warningLabels };

const narrowerSpot: BlindSpot = {
  id: 'history-narrower',
  namespace: null,
  resource: 'history',
  problem: 'At this time whyz watched only some namespaces',
  hides: 'The controllers in the others.',
  remedy: null,
};

function unobserved({ from, to, reason }: Span & { reason: string }): PastStatus['missing'] {
  return { why: 'unobserved', text: `This time was not observed: ${reason}`, from, to };
}

/** Answers from a journal, on the thread that asks. */
export class StoredPast implements Past {
  private readonly replays = new LRUCache<string, Replay>({ max: replaysKept });

  constructor(
    private readonly journal: Journal,
    private readonly scope: HistoryScope,
    private readonly clock: () => number = Date.now,
    private readonly maxExportBytes: number = exportBytes,
  ) {}

  namespaces(): string[] {
    return [
      ...new Set(
        this.files(null, allRights).flatMap(({ part }) => selectorOf(part.controller).namespace ?? []),
      ),
    ];
  }

  moment(query: MomentQuery, rights: Rights = allRights): PastMoment {
    const { at, list, open } = query;
    const startsAt = this.keptSince() ?? this.clock();
    const outage = this.outages().find(({ from, to }) => from <= at && at < to);
    const isNow = ({ from, to }: Span): boolean => from <= at && at <= to;
    const elsewhere = open && !list ? this.narrower(selectorOf(open.key)).find(isNow) : undefined;
    const unseen = outage ?? (elsewhere && { ...elsewhere, reason: 'whyz watched only other namespaces.' });
    const missing = at < startsAt ? this.beforeAll(at, startsAt) : unseen ? unobserved(unseen) : null;
    // In an outage the rules' clock stands still, and all is as it last was.
    const [seenAt, isKept] = [outage ? outage.from - 1 : at, at >= startsAt];
    const all = this.replay('', list && isKept ? this.files(null, allRights) : [], seenAt, null, outage);
    const files = open && isKept ? this.files(selectorOf(open.key), allRights) : [];
    const opened = open && this.replay(JSON.stringify(open), files, seenAt, open, outage);
    const { controllers, detail, log } = answerFrom(all.model, opened?.model ?? null, query, rights);
    const status = all.model.status();
    return {
      now: at,
      source: {
        ...status,
        cluster: this.scope.cluster,
        connection: status.connection === 'connecting' ? 'connected' : status.connection,
        surveyed: true,
        workloadsSeen: Math.max(status.workloadsSeen, controllers.length),
        blindSpots: [
          ...status.blindSpots.filter((spot) => isSpotInScope(this.scope, spot)),
          ...(this.narrower(null).some(isNow) ? [narrowerSpot] : []),
        ],
        recording: null,
        past: { startsAt, endsAt: this.clock(), speed: 0, missing },
      },
      controllers: controllers.map((entry) => this.ifKept(entry, at, rights)).sort(compareEntries),
      detail: detail && this.ifKept(detail, at, rights),
      log,
    };
  }

  incidents(query: IncidentQuery, rights: Rights = allRights): IncidentReport {
    const records = this.journal.ledger.incidents(query).filter(({ key }) => inScope(this.scope, key));
    const unlisted = this.files(query.only, rights).filter(
      ({ part }) => (part.unlistedUntil ?? -Infinity) >= query.from,
    );
    const note = `whyz is still looking for the earlier incidents of ${plural(unlisted.length, 'controller')}.`;
    const known = { now: this.clock(), keptSince: this.keptSince(), unobserved: this.outages() };
    const wasNarrower = this.narrower(query.only).some(({ from, to }) => from < query.to && to > query.from);
    const notes = [
      ...(unlisted.length > 0 ? [note] : []),
      ...(wasNarrower ? ['For a part of this range, whyz watched only some namespaces.'] : []),
    ];
    return incidentReport(records, { ...known, notes }, query, rights);
  }

  export(
    { only, at }: ExportQuery,
    rights: Rights = allRights,
  ): Omit<Export, 'text'> & { text: Iterable<string> } {
    const files = this.files(only, rights);
    const endsAt = files.reduce((last, file) => Math.max(last, lastAtOf(file)), this.clock());
    const { observations, runsLeftOut, ...chosen } = storedExport(
      this.journal,
      files,
      at ?? endsAt,
      this.maxExportBytes,
    );
    const startsAt = Math.min(chosen.startsAt ?? endsAt, endsAt);
    const opensAt = Math.min(Math.max(at ?? endsAt, startsAt), endsAt);
    return {
      header: { cluster: this.scope.cluster, startsAt, endsAt, opensAt },
      controllers: files.length,
      runsLeftOut,
      text: linesOf(permitted(withinScope(observations, this.scope), rights)),
    };
  }

  private files(only: Selector | null, rights: Rights): ControllerFile[] {
    return [...this.journal.catalog.files].flatMap(([key, file]) =>
      inScope(this.scope, key) && isWanted(only, key, rights) ? file : [],
    );
  }

  private narrower(only: Selector | null): Span[] {
    const wanted = only?.namespace ? [only.namespace] : this.scope.namespaces;
    return narrowerThan(this.journal.catalog, wanted, this.clock());
  }

  private keptSince(): number | null {
    const { cluster } = this.journal.catalog;
    return cluster && Math.max(cluster.firstAt, this.clock() - defaultRetention.maxAgeMs);
  }

  private outages(): ReturnType<typeof outagesIn> {
    const rows = clusterRows(this.journal, []).filter(({ subject }) => subject === 'connection');
    return outagesIn(observationsOf(this.journal, rows), this.clock());
  }

  private beforeAll(at: number, to: number): PastStatus['missing'] {
    return at < this.clock() - defaultRetention.maxAgeMs
      ? { why: 'not-kept', text: 'This time is no longer kept.', from: null, to }
      : { why: 'unobserved', text: 'This is before the history begins.', from: null, to };
  }

  private replay(
    name: string,
    files: ControllerFile[],
    at: number,
    open: MomentQuery['open'],
    outage: { from: number; reason: string } | undefined,
  ): Replay {
    const id = `${name} ${files.length} ${outage?.from}`;
    const earlier = this.replays.get(id);
    if (earlier?.advanceTo(at)) return earlier;
    const replay = new Replay(this.journal, files, at, open);
    replay.model.kubeContext = this.scope.kubeContext ?? null;
    if (outage)
      replay.model.apply({ type: 'disconnected', at, cluster: this.scope.cluster, reason: outage.reason });
    this.replays.set(id, replay);
    return replay;
  }

  /** What is left of a time whose runs were dropped would give a verdict that it never had. */
  private ifKept<Entry extends ControllerEntry>(entry: Entry, at: number, rights: Rights): Entry {
    const file = this.journal.catalog.files.get(entry.key);
    if (!file || !wasDropped(file, at)) return entry;
    const [record] = this.journal.ledger.incidents({ from: at, to: at }, entry.key);
    const incident = record && incidentFor(record, rights);
    const during = incident
      ? ` It was in an incident: ${labels[incident.cause.id] ?? incident.cause.id}`
      : '';
    const headline = `Its runs of this time are no longer kept.${during}`.replace(/\.$/, '');
    return {
      ...entry,
      verdict: 'unknown',
      headline,
      cause: null,
      warnings: [],
      deadline: null,
      judgedByReadiness: false,
    };
  }
}
