import type { ControllerKey } from '../../../lib/observations/key';
import type { BlindSpot } from '../../../lib/observations/observation';
import { listOf, plural } from '../../../lib/text/format';
import { shellCommand } from '../../../lib/text/shell';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { ControllerEntry } from '../../../lib/view/entry';
import { sharedFailures } from '../../../lib/view/shared-failures';
import { countByVerdict, type Report } from '../../feed/report';
import { Page } from '../page';
import { verdictLooks, writeAnswer, writeInBrief, writeInFull } from './entry-text';
import { writeSteps } from './lists';

export interface TextOptions {
  colour: boolean;
  /** Shows every controller in full, even a healthy one or one of many. */
  unfold: boolean;
  detailOf: (key: ControllerKey) => ControllerDetail | null;
  /** For those that were printed as they became known. */
  wasPrinted?: (entry: ControllerEntry) => boolean;
}

const mostNames = 12;

/** The report as text, for someone who has just been paged. */
export function statusText(report: Report, { colour, unfold, detailOf, wasPrinted }: TextOptions): string {
  const { controllers, source, now } = report;
  const page = new Page(colour);
  const isFolded = (entry: ControllerEntry): boolean => isSettled(entry) && !unfold;

  writeHeading(page, report);
  for (const { title, keys } of sharedFailures(controllers)) {
    page.gap();
    page.prose('', title, 'red');
    page.prose('  ', listOf(keys, mostNames));
  }
  const shown = controllers.filter((entry) => !isFolded(entry));
  const isBrief = shown.length > 1 && !unfold;
  for (const entry of shown.filter((each) => !wasPrinted?.(each))) {
    page.gap();
    writeAnswer(page, entry);
    (isBrief ? writeInBrief : writeInFull)(page, entry, detailOf(entry.key), now);
  }
  writeFolded(page, controllers.filter(isFolded));

  writeBlindSpots(page, source.blindSpots);
  for (const { key } of controllers) {
    const errors = detailOf(key)?.settingErrors ?? [];
    if (errors.length === 0) continue;
    page.gap();
    page.prose('', `Bad annotation on ${key}`, 'yellow');
    for (const error of errors) page.prose('  - ', error);
  }
  if (isBrief && shown[0]) writeHint(page, shown[0]);
  return page.toString();
}

export function writeBlindSpots(page: Page, spots: BlindSpot[]): void {
  for (const { problem, hides, remedy, staleSince } of spots) {
    page.gap();
    page.prose('', `Blind spot: ${problem}`, 'yellow');
    if (staleSince === undefined) page.prose('  Hidden: ', hides);
    else page.prose('  Stale since: ', new Date(staleSince).toISOString().replace(/\.\d+Z$/, 'Z'));
    writeSteps(page, 'Next', remedy ? [remedy] : []);
  }
}

/** A paused rollout leaves every pod healthy, and still needs someone. */
function isSettled({ verdict, rollout }: ControllerEntry): boolean {
  return verdict === 'healthy' && (!rollout || rollout.state === 'complete');
}

/** Gives only what to add, so that flags such as --context and --replay stay. */
function writeHint(page: Page, { kind, name, namespace }: ControllerEntry): void {
  page.gap();
  page.prose('', 'For all the steps and evidence of one, add its name to this command, such as:');
  page.command(2, shellCommand(`${kind?.toLowerCase()}/${name}`, '-n', namespace ?? ''));
}

function writeHeading(page: Page, { controllers, source, now }: Report): void {
  const counts = countByVerdict(controllers)
    .filter(({ count }) => count > 0)
    .map(({ verdict, count }) => `${count} ${verdictLooks[verdict].word}`);
  const summary = counts.join(' · ') || `no controllers among ${plural(source.workloadsSeen, 'workload')}`;
  page.prose('', source.cluster ? `${source.cluster}: ${summary}` : summary, 'bold');

  const time = new Date(now).toISOString().replace(/\.\d+Z$/, 'Z');
  if (source.past) page.prose('', `This is the past, as of ${time}.`, 'yellow');
  else if (source.recording) {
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
      mostNames,
    ),
    'dim',
  );
}
