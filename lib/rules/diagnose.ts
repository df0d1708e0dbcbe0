import type { Attempt } from '../attempt/attempt';
import type { CauseId, Finding, WarningId } from '../view/finding';
import { toFinding } from './finding';
import { warningRules } from './registry';
import { firstAnswer, outcomeOf } from './root';
import type { History } from './rule';
import { suspectsOf } from './suspects';
import { describeOutage } from './work/outage-text';
import type { Outage, Work } from './work/work';

const limits = { suspects: 20, outages: 20 };

/** One that the team has accepted must not hide the next. */
function firstCause<Clue>(
  clues: Clue[],
  name: (clue: Clue) => Finding<CauseId> | null,
): Finding<CauseId> | null {
  let accepted: Finding<CauseId> | null = null;
  for (const clue of clues) {
    const cause = name(clue);
    if (cause && !cause.ignored) return cause;
    accepted ??= cause;
  }
  return accepted;
}

function causeOfOutage(outage: Outage, attempt: Attempt): Finding<CauseId> | null {
  const { root, lead } = outage;
  if (!root) return firstAnswer(attempt, (rule) => rule.fromOutage?.(outage, attempt));
  return toFinding(
    root.id,
    describeOutage(outage, lead && 'It is up, but gets no work done', attempt),
    attempt,
  );
}

/** The root cause of an attempt's failure, or null when nothing stands against it. */
export function diagnose(attempt: Attempt, work: Work): Finding<CauseId> | null {
  const stopping = work.state === 'failing' ? work.outages.filter(({ stops }) => stops.length > 0) : [];
  const ofWork = firstCause(stopping, (outage) => causeOfOutage(outage, attempt));
  if (attempt.progress === 'ended' && !attempt.crashed) return ofWork;
  const cause =
    firstAnswer(attempt, (rule) => rule.fromStatus?.(attempt)) ??
    ofWork ??
    firstCause(suspectsOf(attempt, work).slice(0, limits.suspects), (error) =>
      firstAnswer(attempt, (rule) => rule.fromError?.(error, attempt)),
    );
  if (cause) return cause;
  const outcome = outcomeOf(attempt);
  // It holds up only a part, and the warning says so.
  return work.outages.some(({ root }) => root?.id === outcome?.id) ? null : outcome;
}

export function warn(attempt: Attempt, work: Work): Finding<WarningId>[] {
  const outages = (work.state === 'degraded' ? work.outages : [])
    .filter(({ part }, index, all) => all.findIndex((other) => other.part === part) === index)
    .slice(0, limits.outages);
  return warningRules.flatMap((rule) =>
    [rule.forAttempt?.(attempt), ...outages.map((outage) => rule.forOutage?.(outage, attempt))].flatMap(
      (diagnosis) => (diagnosis ? toFinding(rule.id, diagnosis, attempt) : []),
    ),
  );
}

export function warnOfHistory(
  history: History,
): { finding: Finding<WarningId>; about: Attempt; alike?: Attempt[] }[] {
  return warningRules.flatMap((rule) => {
    const warning = rule.forController?.(history);
    return warning
      ? [{ finding: toFinding(rule.id, warning, warning.about), about: warning.about, alike: warning.alike }]
      : [];
  });
}
