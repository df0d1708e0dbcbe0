import type { ControllerKey } from '../../../lib/observations/facts';
import { listOf, plural } from '../../../lib/text/format';
import type { ControllerEntry } from '../../../lib/view/entry';
import { countByVerdict, type Report } from '../../feed/report';
import { verdictLooks, writeEntry, writeSteps } from './entry-text';
import { Page } from './page';

export interface TextOptions {
  colour: boolean;
  /** Shows healthy controllers in full too. */
  unfold: boolean;
  settingErrorsOf: (key: ControllerKey) => string[];
}

const mostHealthyNames = 12;

/** The report as text, for someone who has just been paged. */
export function statusText(report: Report, { colour, unfold, settingErrorsOf }: TextOptions): string {
  const { controllers, source, now } = report;
  const page = new Page(colour);
  const isFolded = (entry: ControllerEntry): boolean => entry.verdict === 'healthy' && !unfold;

  writeHeading(page, report);
  for (const entry of controllers.filter((candidate) => !isFolded(candidate))) {
    page.gap();
    writeEntry(page, entry, now);
  }
  writeFolded(page, controllers.filter(isFolded));

  for (const { problem, hides, remedy } of source.blindSpots) {
    page.gap();
    page.prose('', `Blind spot: ${problem}`, 'yellow');
    page.prose('  Hidden: ', hides);
    writeSteps(page, remedy ? [remedy] : []);
  }
  for (const { key } of controllers) {
    const errors = settingErrorsOf(key);
    if (errors.length === 0) continue;
    page.gap();
    page.prose('', `Bad annotation on ${key}`, 'yellow');
    for (const error of errors) page.prose('  - ', error);
  }
  return page.toString();
}

function writeHeading(page: Page, { controllers, source, now }: Report): void {
  const counts = countByVerdict(controllers)
    .filter(({ count }) => count > 0)
    .map(({ verdict, count }) => `${count} ${verdictLooks[verdict].word}`);
  const summary = counts.join(' · ') || `no controllers among ${plural(source.workloadsSeen, 'workload')}`;
  page.prose('', source.cluster ? `${source.cluster}: ${summary}` : summary, 'bold');

  if (source.recording) {
    const time = new Date(now).toISOString().replace(/\.\d+Z$/, 'Z');
    page.prose('', `This is ${source.recording.demo ? 'the demo' : 'a'} recording, as of ${time}.`, 'yellow');
  } else if (controllers.length === 0 && source.workloadsSeen > 0) {
    page.prose('', 'Use --all to list every workload, or annotate one with whyz/watch: "true".');
  }
  if (source.error)
    page.prose('', `The data is stale, because the cluster stopped answering: ${source.error}`, 'yellow');
}

function writeFolded(page: Page, healthy: ControllerEntry[]): void {
  if (healthy.length === 0) return;
  const { mark, style } = verdictLooks.healthy;
  const unproven = healthy.filter(({ judgedByReadiness }) => judgedByReadiness).length;
  page.gap();
  page.prose(
    '',
    `${mark} ${healthy.length} healthy${unproven > 0 ? `, ${unproven} judged by readiness` : ''}`,
    style,
  );
  page.prose(
    '  ',
    listOf(
      healthy.map(({ namespace, name }) => `${namespace}/${name}`),
      mostHealthyNames,
    ),
    'dim',
  );
}
