import type { NextStep } from '../../../lib/observations/observation';
import { plural } from '../../../lib/text/format';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { ControllerEntry, Verdict } from '../../../lib/view/entry';
import type { PlacedFinding } from '../../../lib/view/finding';
import { describeSample, stepsNotIn } from '../../../lib/view/summary-rollout';
import type { Page, Style } from '../page';
import { leadOf, writeList, writeSteps } from './lists';
import { evidenceText, writeProof } from './proof-text';
import { writeBlockedWrites, writeRollout, writeUnblocking } from './rollout-text';

export const verdictLooks: Record<Verdict, { mark: string; word: string; style: Style }> = {
  failing: { mark: '✕', word: 'failing', style: 'red' },
  starting: { mark: '◔', word: 'starting', style: 'blue' },
  'at-risk': { mark: '!', word: 'at risk', style: 'yellow' },
  unknown: { mark: '?', word: 'unknown', style: 'bold' },
  healthy: { mark: '✓', word: 'healthy', style: 'green' },
};

export function writeAnswer(page: Page, entry: ControllerEntry): void {
  const { mark, word, style } = verdictLooks[entry.verdict];
  page.prose('', `${mark} ${word.toUpperCase()} ${entry.key}`, style);
  page.prose('  ', entry.headline, 'bold');
  page.prose('  ', factsOf(entry).join(' · '));
}

/** What to do comes before the proof, so that it is on the first screen. */
export function writeInFull(
  page: Page,
  entry: ControllerEntry,
  detail: ControllerDetail | null,
  now: number,
): void {
  const finding = mainFinding(entry);
  const next = finding?.nextSteps ?? [];
  const wayBack = detail?.rollout?.wayBack ?? [];
  writeBlockedWrites(page, entry);
  writeUnblocking(page, entry);
  writeSteps(page, 'Next', next);
  if (finding) writeSteps(page, 'Way back', stepsNotIn(wayBack, next));
  writeProof(page, entry, now);
  if (detail) writeRollout(page, detail, now);
  // With no finding, only the rollout says why anyone would go back.
  if (!finding) writeSteps(page, 'Way back', wayBack);
  writeFurther(page, entry, wayBack);
}

/** One of several: only the first step, and the first piece of evidence. */
export function writeInBrief(
  page: Page,
  entry: ControllerEntry,
  detail: ControllerDetail | null,
  now: number,
): void {
  const { nextSteps = [], evidence = [] } = mainFinding(entry) ?? {};
  writeBlockedWrites(page, entry);
  writeSteps(page, nextSteps.length > 1 ? 'First' : 'Next', nextSteps.slice(0, 1));
  if (evidence[0]) page.clipped(leadOf('Evidence', 0), evidenceText(evidence[0], now));
  const rollout = detail?.rollout;
  if (!rollout) return;
  // Old pods count as Ready too, which would make a failing revision look well.
  const hasOldPods = rollout.revisions.some(({ wanted, pods }) => !wanted && pods > 0);
  writeList(page, 'Rollout', [
    ...(hasOldPods ? [rollout.summary] : []),
    ...(mainFinding(entry) ? [] : rollout.blockers),
  ]);
}

/** The steps of the lesser findings, and where the manual explains the main one. */
export function writeFurther(page: Page, entry: ControllerEntry, alreadyGiven: NextStep[] = []): void {
  const lead = mainFinding(entry);
  if (!lead) return;
  const later: NextStep[] = [];
  for (const { nextSteps } of entry.warnings)
    later.push(...stepsNotIn(nextSteps, [...lead.nextSteps, ...alreadyGiven, ...later]));
  writeSteps(page, 'Later', later);
  writeList(page, 'Manual', [`docs/causes.md#${lead.id}`]);
}

/** The finding that matters most. */
export function mainFinding({ cause, warnings }: ControllerEntry): PlacedFinding | undefined {
  return cause ?? warnings[0];
}

/** Such as "panic (certain)". To be sure of not knowing would mean nothing. */
export function sureness({ id, confidence }: PlacedFinding): string {
  return id === 'unknown' ? 'cause unknown' : `${id} (${confidence})`;
}

function factsOf(entry: ControllerEntry): string[] {
  const { ready, desired, restarts, examined, sample, judgedByReadiness } = entry;
  const lead = mainFinding(entry);
  const unread = examined < restarts ? `, ${examined} examined` : '';
  return [
    lead && sureness(lead),
    `${ready}/${desired} ready`,
    restarts > 0 && `${plural(restarts, 'restart')}${unread}`,
    sample && describeSample(sample),
    judgedByReadiness && 'judged by readiness',
  ].filter((fact) => typeof fact === 'string');
}
