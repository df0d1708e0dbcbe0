import { warnOfHistory } from '../rules/diagnose';
import { warningRules } from '../rules/registry';
import type { PlacedFinding, WarningId } from '../view/finding';
import { allAttempts, type Assessment } from './assessment';
import { place } from './place';
import { wantedRevision } from './rollout/revisions';
import { knownUntil } from './staleness';

/** How long a warning about something that is over still colours the verdict. */
const warningLifetimeMs = 3_600_000;

/** One of each kind, most pressing first. */
export function currentWarnings(assessment: Assessment): PlacedFinding<WarningId>[] {
  const { cluster, controller, standings } = assessment;
  const now = knownUntil(cluster, controller, assessment.now);
  const all = allAttempts(assessment);
  const revision = wantedRevision(assessment)?.hash ?? standings[0]?.current.attempt.pod?.revision ?? null;

  const ofAttempts = standings.flatMap(({ current, blamed }) =>
    // A restart that has yet to get as far keeps its crash's warnings in view.
    [...new Set([current, blamed ?? current])].flatMap(({ attempt, warnings }) =>
      warnings
        .filter(({ happenedAt }) => happenedAt == null || attempt.pod?.revision === revision)
        .map((finding) => ({ finding, about: attempt, alike: undefined })),
    ),
  );
  const history = { attempts: all, foremost: standings[0]?.current.attempt ?? null, revision, now };
  const current = [...ofAttempts, ...warnOfHistory(history)].filter(
    ({ finding }) => finding.happenedAt == null || now - finding.happenedAt <= warningLifetimeMs,
  );
  return warningRules.flatMap(({ id }) => {
    const first = current.find(({ finding }) => finding.id === id);
    return first
      ? place(
          first.finding,
          first.about,
          first.alike ??
            all
              .filter(({ warnings }) => warnings.some((other) => other.id === id))
              .map(({ attempt }) => attempt),
        )
      : [];
  });
}
