import { listOf, plural } from '../../../lib/text/format';
import { shellCommand } from '../../../lib/text/shell';
import type { Incident, IncidentReport } from '../../../lib/view/incident';
import { groupIncidents } from '../../../lib/view/incident-groups';
import {
  describeExtent,
  describeLength,
  describeNone,
  describeSpan,
  gapsOf,
  utcTime,
} from '../../../lib/view/incident-wording';
import { Page } from '../page';
import { verdictLooks } from '../status/entry-text';
import { changeText } from '../status/rollout-text';

interface TextOptions {
  colour: boolean;
  /** The workload that was asked for, as it was typed. */
  named: string | null;
  isRecording: boolean;
  /** The words around a workload and a time that make `whyz status` read the same source. */
  status: { command: string[]; flags: string[] };
}

const most = { names: 12, changes: 5, gaps: 10 };

/** The report as text, for someone who asks what happened in the night. */
export function incidentsText(report: IncidentReport, options: TextOptions): string {
  const { incidents, notes, now } = report;
  const { colour, named, isRecording, status } = options;
  const page = new Page(colour);
  const count = plural(incidents.length, 'incident') + (named === null ? '' : ` of ${named}`);
  page.prose('', `${count}, ${describeSpan(report)} UTC`, 'bold');
  if (isRecording) page.prose('', `This is a recording, which ends at ${utcTime(now)} UTC.`, 'yellow');
  // The name may be mistyped, or of a workload that whyz does not watch.
  if (incidents.length === 0 && named !== null)
    page.prose('', 'whyz has none under that name. It records only the workloads that it watches.');
  else if (incidents.length === 0) page.prose('', describeNone(report));

  for (const group of groupIncidents(incidents)) {
    page.gap();
    page.prose('', `${utcTime(group.incidents[0]?.from ?? now)}  ${group.title}`, 'red');
    page.prose('  ', listOf([...new Set(group.incidents.map(({ key }) => key))], most.names));
  }
  for (const incident of incidents) writeIncident(page, incident, now, status);
  writeGaps(page, report);
  if (notes.length > 0) page.gap();
  for (const note of notes) page.prose('', note, 'yellow');
  return page.toString();
}

function writeIncident(page: Page, incident: Incident, now: number, status: TextOptions['status']): void {
  const { key, namespace, kind, name, from, to, verdict, cause, ending, worstAt } = incident;
  const { mark, word, style } = verdictLooks[verdict];
  page.gap();
  page.prose('', `${mark} ${word.toUpperCase()} ${key}`, style);
  const span = to === null ? `Since ${utcTime(from)}` : describeSpan({ from, to });
  page.prose('  ', `${span}, ${describeLength(incident, now)}`);
  page.prose('  ', `${cause.confidence === 'likely' ? 'Likely: ' : ''}${cause.summary}`, 'bold');
  const extent = describeExtent(incident);
  if (extent) page.prose('  ', extent);
  if (ending) {
    page.prose('  End: ', ending.summary);
    for (const change of ending.changes.slice(0, most.changes)) page.prose('    - ', changeText(change));
    if (ending.changes.length > most.changes)
      page.prose('    - ', `and ${ending.changes.length - most.changes} more`);
  }
  const moment = [`${kind.toLowerCase()}/${name}`, '-n', namespace, '--at', new Date(worstAt).toISOString()];
  page.command(2, shellCommand(...status.command, ...moment, ...status.flags));
}

function writeGaps(page: Page, report: IncidentReport): void {
  const gaps = gapsOf(report);
  if (gaps.length === 0) return;
  page.gap();
  page.prose('', 'An incident in these times may be missing:', 'yellow');
  for (const gap of gaps.slice(0, most.gaps)) page.prose('  ', `${gap.why}: ${describeSpan(gap)}`);
  if (gaps.length > most.gaps) page.prose('  ', `and ${gaps.length - most.gaps} more, which --json lists`);
}
