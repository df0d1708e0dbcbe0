import { groupIncidents } from '../../lib/view/incident-groups';
import type { Incident, IncidentReport } from '../../lib/view/incident';
import { revisionName } from '../../lib/view/summary-rollout';
import { findingLabels } from '../shared/findings';
import { verdictLabels } from '../shared/verdict';

export interface Filter {
  text: string;
  cause: string | null;
  verdict: string | null;
}

/** Every word must appear somewhere in the row. */
export function matchesFilter(incident: Incident, filter: Filter): boolean {
  const { key, namespace, name, verdict, cause, revision, ending } = incident;
  if (filter.verdict !== null && verdict !== filter.verdict) return false;
  if (filter.cause !== null && cause.id !== filter.cause) return false;
  if (filter.text === '') return true;
  const row = [
    key,
    `${namespace}/${name}`,
    verdict,
    verdictLabels[verdict],
    cause.id,
    findingLabels[cause.id],
    cause.summary,
    revision && revisionName(revision),
    ending?.summary,
    ...(ending?.changes ?? []).flatMap(({ what, from, to }) => [what, from, to]),
  ]
    .join(' ')
    .toLowerCase();
  return filter.text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => row.includes(word));
}

/** A copy of a filtered list must not pass for the whole. */
export function narrowedReport(
  report: IncidentReport,
  shown: Incident[],
  controller: string | null,
): IncidentReport {
  const hidden = report.incidents.length - shown.length;
  const notes = [
    ...report.notes,
    ...(controller === null ? [] : [`Only ${controller} is listed.`]),
    ...(hidden > 0 ? [`A filter leaves out ${hidden} more.`] : []),
  ];
  return { ...report, incidents: shown, notes };
}

export function idOf({ key, from }: Incident): string {
  return `${key} ${from}`;
}

/** A lone incident has no title. */
export interface Item {
  title: string | null;
  incidents: [Incident, ...Incident[]];
}

/** What is not over comes first, failing before at risk, and then the newest. */
export function itemsOf(incidents: Incident[]): Item[] {
  const groups = groupIncidents(incidents);
  const grouped = new Set(groups.flatMap((group) => group.incidents));
  const lone = incidents
    .filter((each) => !grouped.has(each))
    .map((each) => ({ title: null, incidents: [each] }));
  const urgency = ({ to, verdict, failingUntil }: Incident): number =>
    to !== null ? 0 : verdict === 'failing' && failingUntil === undefined ? 2 : 1;
  return [...groups, ...lone]
    .flatMap(({ title, incidents: members }): Item[] => {
      const [first, ...rest] = members.toSorted((a, b) => urgency(b) - urgency(a) || a.from - b.from);
      return first ? [{ title, incidents: [first, ...rest] }] : [];
    })
    .sort(({ incidents: [a] }, { incidents: [b] }) => urgency(b) - urgency(a) || b.from - a.from);
}
