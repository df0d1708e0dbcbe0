import type { Explained, Explanation, Moment } from '../../../lib/explain/explanation';
import { abridge, formatDuration, listOf } from '../../../lib/text/format';
import { leadOf, verdictLooks, writeAdvice, writeDetails } from '../status/entry-text';
import { Page } from '../status/page';

const mostQuoted = 100;

/** The explanation as text: for each controller the answer, its proof, when it happened and what to do. */
export function explanationText({ controllers, notes }: Explanation, now: number, colour: boolean): string {
  const page = new Page(colour);
  controllers.forEach((entry, index) => {
    if (index > 0) page.gap();
    const { mark, word, style } = verdictLooks[entry.verdict];
    page.prose('', `${mark} ${word.toUpperCase()} ${titleOf(entry)}`, style);
    page.prose('  ', entry.headline, 'bold');
    if (entry.cause) page.prose('  ', `${entry.cause.id} (${entry.cause.confidence})`);
    writeDetails(page, entry, now);
    writeTimeline(page, entry);
    writeAdvice(page, entry);
  });
  if (controllers.length === 0) page.prose('', 'The text tells of no pod or workload.');
  if (notes.length > 0) page.gap();
  for (const note of notes) page.prose('Note: ', note, 'yellow');
  return page.toString();
}

function titleOf({ namespace, kind, name, files }: Explained): string {
  return name ? [namespace, kind, name].filter(Boolean).join('/') : listOf(files);
}

function writeTimeline(page: Page, { timeline, longestGap }: Explained): void {
  const start = timeline[0]?.at ?? 0;
  const quote = ({ line, text }: Moment): string => `line ${line}: ${abridge(text, mostQuoted)}`;
  timeline.forEach((moment, index) => {
    page.prose(
      leadOf('Timeline', index),
      `+${formatDuration(Math.max(0, moment.at - start))} ${quote(moment)}`,
    );
  });
  if (!longestGap) return;
  const { from, to, ms } = longestGap;
  page.prose(
    leadOf('Gap', 0),
    `The longest is ${formatDuration(ms)}, up to line ${to.line}, after ${quote(from)}`,
  );
}
