import { listOf, plural } from '../../../lib/text/format';
import type { ControllerEntry } from '../../../lib/view/entry';
import type { Report } from '../../feed/report';
import { Page } from '../page';
import { sureness } from '../status/entry-text';
import { writeList, writeSteps } from '../status/lists';
import { evidenceText } from '../status/proof-text';
import { writeBlindSpots } from '../status/status-text';

export interface CheckTextOptions {
  colour: boolean;
  /** Gives all that could not be checked, even of a controller with no risk. */
  unfold: boolean;
  withManifests: boolean;
}

const mostNames = 12;

function writeUnchecked(page: Page, { unchecked = [] }: ControllerEntry): void {
  writeList(
    page,
    'Unseen',
    unchecked.map(({ why, remedy }) => (remedy ? `${why} ${remedy.text}` : why)),
  );
}

function writeRisks(page: Page, entry: ControllerEntry, now: number): void {
  for (const risk of entry.risks ?? []) {
    page.gap();
    page.prose('', `✕ ${risk.confidence === 'certain' ? 'WOULD' : 'MAY'} FAIL ${entry.key}`, 'red');
    page.prose('  ', risk.summary, 'bold');
    page.prose('  ', sureness(risk));
    writeSteps(page, 'Next', risk.nextSteps);
    writeList(
      page,
      'Evidence',
      risk.evidence.map((each) => evidenceText(each, now)),
    );
  }
  writeUnchecked(page, entry);
}

export function checkText(
  { controllers, source, now }: Report,
  { colour, unfold, withManifests }: CheckTextOptions,
): string {
  const page = new Page(colour);
  const atRisk = controllers.filter(({ risks }) => risks?.length);
  const others = controllers.filter((entry) => !atRisk.includes(entry));
  const all = plural(controllers.length, 'controller');
  const answer =
    atRisk.length > 0 ? `${atRisk.length} of ${all} may not start again` : `no risk found in ${all}`;
  page.prose(
    '',
    `${source.cluster}: ${answer}${withManifests ? ', with these manifests applied' : ''}`,
    'bold',
  );
  for (const entry of atRisk) writeRisks(page, entry, now);

  // The check looks for a few causes, so having none of them is no good news for one that is down.
  const failing = others.filter(({ verdict }) => verdict === 'failing');
  for (const entry of failing) {
    page.gap();
    page.prose('', `! FAILING NOW ${entry.key}`, 'yellow');
    page.prose('  ', entry.headline);
    writeUnchecked(page, entry);
  }
  const sound = others.filter((entry) => !failing.includes(entry));
  const partly = sound.filter(({ unchecked }) => unchecked?.length !== 0);
  const whole = sound.filter((entry) => !partly.includes(entry));
  const names = (entries: ControllerEntry[]): string =>
    listOf(
      entries.map(({ namespace, name }) => `${namespace}/${name}`),
      mostNames,
    );
  if (whole.length > 0) {
    page.gap();
    page.prose('', `✓ ${whole.length} fully checked`, 'green');
    page.prose('  ', names(whole), 'dim');
  }
  const isListed = unfold || partly.length <= 3;
  for (const entry of isListed ? partly : []) {
    page.gap();
    page.prose('', `? PARTLY CHECKED ${entry.key}`, 'bold');
    writeUnchecked(page, entry);
  }
  if (!isListed) {
    page.gap();
    page.prose('', `? ${partly.length} partly checked`, 'bold');
    page.prose('  ', `${names(partly)}. Name one, or use --json, to see why.`, 'dim');
  }
  writeBlindSpots(page, source.blindSpots);
  return page.toString();
}
