import type { ControllerKey } from '../../../lib/observations/facts';
import type { BlindSpot } from '../../../lib/observations/observation';
import { listOf, plural } from '../../../lib/text/format';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { ControllerEntry } from '../../../lib/view/entry';
import { sharedFailures } from '../../../lib/view/shared-failures';
import { countByVerdict, type Report } from '../../feed/report';
import { verdictLooks, writeAdvice, writeAnswer, writeDetails, writeSteps } from './entry-text';
import { Page } from './page';
import { writeBlockedWrites, writeRollout, writeWayBack } from './rollout-text';

export interface TextOptions {
  colour: boolean;
  /** Shows healthy controllers in full too. */
  unfold: boolean;
  detailOf: (key: ControllerKey) => ControllerDetail | null;
}

const mostNames = 12;

/** The report as text, for someone who has just been paged. */
export function statusText(report: Report, { colour, unfold, detailOf }: TextOptions): string {
  const { controllers, source, now } = report;
  const page = new Page(colour);
  const isFolded = (entry: ControllerEntry): boolean => isSettled(entry) && !unfold;

  writeHeading(page, report);
  for (const { title, keys } of sharedFailures(controllers)) {
    page.gap();
    page.prose('', title, 'red');
    page.prose('  ', listOf(keys, mostNames));
  }
  for (const entry of controllers.filter((candidate) => !isFolded(candidate))) {
    page.gap();
    writeEntry(page, entry, isSettled(entry) ? null : detailOf(entry.key), now);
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
  return page.toString();
}

export function writeBlindSpots(page: Page, spots: BlindSpot[]): void {
  for (const { problem, hides, remedy, staleSince } of spots) {
    page.gap();
    page.prose('', `Blind spot: ${problem}`, 'yellow');
    if (staleSince === undefined) page.prose('  Hidden: ', hides);
    else page.prose('  Stale since: ', new Date(staleSince).toISOString().replace(/\.\d+Z$/, 'Z'));
    writeSteps(page, remedy ? [remedy] : []);
  }
}

/** A paused rollout leaves every pod healthy, and still needs someone. */
function isSettled({ verdict, rollout }: ControllerEntry): boolean {
  return verdict === 'healthy' && (!rollout || rollout.state === 'complete');
}

/** One controller in full: the answer, then the proof, then what to do. */
function writeEntry(page: Page, entry: ControllerEntry, detail: ControllerDetail | null, now: number): void {
  writeAnswer(page, entry);
  writeBlockedWrites(page, entry);
  writeDetails(page, entry, now);
  if (detail) writeRollout(page, detail, now);
  writeAdvice(page, entry);
  if (detail) writeWayBack(page, detail);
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
      mostNames,
    ),
    'dim',
  );
}
