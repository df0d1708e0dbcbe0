import type { Explained, Explanation } from '../../../lib/explain/explanation';
import { formatDuration, listOf, plural } from '../../../lib/text/format';
import { Page } from '../page';
import { mainFinding, sureness, verdictLooks, writeFurther } from '../status/entry-text';
import { leadOf, writeSteps } from '../status/lists';
import { writeProof } from '../status/proof-text';

const askForMore = {
  text: 'If it does fail, give whyz the log of the run that ended, with the pod’s description:',
  command: 'kubectl describe pod POD > pod.txt\nkubectl logs POD --previous | whyz explain pod.txt -',
};

/** A bundle tells of every workload in a cluster. More than this many without a finding are only counted. */
const mostQuiet = 3;

function isQuiet({ verdict, cause, warnings }: Explained): boolean {
  return (verdict === 'healthy' || verdict === 'unknown') && !cause && warnings.length === 0;
}

/** The explanation as text: for each controller the answer, what to do, its proof and when it happened. */
export function explanationText({ controllers, notes }: Explanation, colour: boolean): string {
  const page = new Page(colour);
  const quiet = controllers.filter(isQuiet);
  const shown = quiet.length > mostQuiet ? controllers.filter((entry) => !isQuiet(entry)) : controllers;
  shown.forEach((entry, index) => {
    if (index > 0) page.gap();
    const { mark, word, style } = verdictLooks[entry.verdict];
    page.prose('', `${mark} ${word.toUpperCase()} ${titleOf(entry)}`, style);
    page.prose('  ', entry.headline, 'bold');
    const finding = mainFinding(entry);
    if (finding) page.prose('  ', sureness(finding));
    writeSteps(page, 'Next', finding?.nextSteps ?? (entry.verdict === 'unknown' ? [askForMore] : []));
    writeProof(page, withoutLoneFile(entry), null);
    writeTimeline(page, entry);
    writeFurther(page, entry);
  });
  if (quiet.length > mostQuiet) {
    if (shown.length > 0) page.gap();
    page.prose(
      '',
      `whyz found no cause in ${plural(quiet.length, 'workload')}: ${listOf(quiet.map(titleOf))}. --json lists them all.`,
    );
  }
  if (controllers.length === 0) page.prose('', 'The text tells of no pod or workload.');
  if (notes.length > 0) page.gap();
  for (const note of notes) page.prose('Note: ', note, 'yellow');
  return page.toString();
}

function titleOf({ namespace, kind, name, files }: Explained): string {
  return name ? [namespace, kind, name].filter(Boolean).join('/') : listOf(files);
}

/** With one file, its name before each line number tells nothing. */
function withoutLoneFile(entry: Explained): Explained {
  const { cause, files } = entry;
  if (!cause || files.length > 1) return entry;
  return {
    ...entry,
    cause: { ...cause, evidence: cause.evidence.map((item) => ({ ...item, file: undefined })) },
  };
}

function writeTimeline(page: Page, { timeline, longestGap }: Explained): void {
  const start = timeline[0]?.at ?? 0;
  if (timeline.every(({ at }) => at === start)) return;
  timeline.forEach(({ at, line, text }, index) => {
    page.clipped(leadOf('Timeline', index), `+${formatDuration(at - start)} line ${line}: ${text}`);
  });
  if (!longestGap) return;
  const { from, to, ms } = longestGap;
  page.prose(
    leadOf('Gap', 0),
    `The longest is ${formatDuration(ms)}, between lines ${from.line} and ${to.line}`,
  );
}
