import { plural } from '../text/format';
import type { Incident, IncidentReport } from './incident';
import { groupIncidents } from './incident-groups';
import {
  describeExtent,
  describeLength,
  describeNone,
  describeSpan,
  gapsOf,
  utcTime,
} from './incident-wording';
import { changeLine } from './summary';
import { code, prose } from './summary-markdown';

const maxChanges = 5;

interface Item {
  at: number;
  lines: string[];
}

/** An address holds names from the cluster, which must not end the link. */
function link(text: string, href: string): string {
  const escaped = href
    .replace(/[\s<>`\\"]/g, encodeURIComponent)
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return `[${text}](${escaped})`;
}

function beginning(incident: Incident, href: string, now: number): Item {
  const { key, from, verdict, cause } = incident;
  const state = `**${verdict.replace('-', ' ')}** ${describeLength(incident, now)}`;
  const extent = describeExtent(incident);
  return {
    at: from,
    lines: [
      `- ${utcTime(from)} ${code(key)} ${state} (${link('open', href)})`,
      `  - ${cause.confidence === 'likely' ? 'Likely: ' : ''}${prose(cause.summary)}`,
      ...(extent ? [`  - ${prose(extent)}`] : []),
    ],
  };
}

function end({ key, to, ending }: Incident): Item[] {
  if (to === null || !ending) return [];
  const more = ending.changes.length - maxChanges;
  const what = ending.how === 'unobserved' ? 'last seen in trouble' : 'ended';
  const lines = [
    `- ${utcTime(to)} ${code(key)} ${what}: ${prose(ending.summary)}`,
    ...ending.changes.slice(0, maxChanges).map((change) => `  ${changeLine(change)}`),
    ...(more > 0 ? [`  - and ${more} more`] : []),
  ];
  return [{ at: to, lines }];
}

/** Markdown for a review. Text from the cluster cannot become markup, a link or a mention. */
export function incidentTimeline(report: IncidentReport, hrefOf: (incident: Incident) => string): string {
  const { incidents, notes, now } = report;
  const items: Item[] = [
    ...groupIncidents(incidents).map(({ title, incidents: members }) => {
      const at = Math.min(...members.map(({ from }) => from));
      const keys = [...new Set(members.map(({ key }) => code(key)))];
      return { at, lines: [`- ${utcTime(at)} ${prose(title)} (${keys.join(', ')})`] };
    }),
    ...incidents.flatMap((incident) => [beginning(incident, hrefOf(incident), now), ...end(incident)]),
    ...gapsOf(report).map((gap) => ({ at: gap.from, lines: [`- ${describeSpan(gap)} **${gap.why}**`] })),
  ];
  const blocks = [
    `**${plural(incidents.length, 'incident')}**, ${describeSpan(report)}. All times are UTC.`,
    incidents.length === 0 ? describeNone(report) : '',
    items
      .sort((a, b) => a.at - b.at)
      .flatMap(({ lines }) => lines)
      .join('\n'),
    ...notes.map(prose),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
