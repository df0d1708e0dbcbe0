/** What a history and a recording do alike with a query. */
import { incidentFor, type IncidentRecord } from '../../lib/incident/record';
import type { ControllerKey } from '../../lib/observations/key';
import { schemaVersion } from '../../lib/stream/messages';
import { plural } from '../../lib/text/format';
import type { IncidentReport } from '../../lib/view/incident';
import { accessTo, type Rights } from '../../lib/view/rights';
import type { Moment } from './feed';
import {
  matches,
  selectorOf,
  type IncidentQuery,
  type MomentQuery,
  type PastMoment,
  type Selector,
} from './past';

const mostIncidents = 2000;

export function isWanted(only: Selector | null, key: ControllerKey, rights: Rights): boolean {
  return matches(only, key) && accessTo(rights, selectorOf(key).namespace) !== 'nothing';
}

export function answerFrom(
  all: Moment['model'] | null,
  opened: Moment['model'] | null,
  { at, list, open }: MomentQuery,
  rights: Rights,
): Pick<PastMoment, 'controllers' | 'detail' | 'log'> {
  const detail = (open && opened?.detail(open.key, open.attempt, at, rights)) ?? null;
  return {
    controllers: (list && all?.entries(at, rights)) || [],
    detail,
    log: (detail?.focus && opened?.log(detail.key, detail.focus.id, rights)) ?? [],
  };
}

export function incidentReport(
  records: IncidentRecord[],
  known: Pick<IncidentReport, 'now' | 'keptSince' | 'unobserved' | 'notes'>,
  query: IncidentQuery,
  rights: Rights,
): IncidentReport {
  const { from, to, only } = query;
  const wanted = records
    .filter((record) => record.from <= to && (record.to ?? Infinity) >= from)
    .filter(({ key }) => isWanted(only, key, rights))
    .sort((a, b) => a.from - b.from);
  // Those that still last are never the ones to go.
  const cut = new Set(
    wanted.filter((record) => record.to !== null).slice(0, Math.max(0, wanted.length - mostIncidents)),
  );
  const tooMany = `The oldest ${plural(cut.size, 'incident')} did not fit. Choose a shorter range, or one controller.`;
  return {
    schemaVersion,
    ...known,
    from,
    to,
    incidents: wanted.flatMap((record) => (!cut.has(record) && incidentFor(record, rights)) || []),
    unobserved: known.unobserved
      .map((span) => ({ from: Math.max(span.from, from), to: Math.min(span.to, to) }))
      .filter((span) => span.from < span.to),
    notes: [...known.notes, ...(cut.size > 0 ? [tooMany] : [])],
  };
}
