import { warnOfHistory } from '../rules/diagnose';
import { warningRules } from '../rules/registry';
import type { Finding, PlacedFinding, WarningId } from '../view/finding';
import { allAttempts, type Assessment } from './assessment';
import { place } from './place';
import { wantedRevision } from '../rollout/revisions';
import { knownUntil } from './staleness';

/** How long a warning about something that is over still colours the verdict. */
const warningLifetimeMs = 3_600_000;

/** Most pressing first, with those that the team has accepted. One of each kind, but for the parts that are out. */
export function currentWarnings(assessment: Assessment): PlacedFinding<WarningId>[] {
  const { cluster, controller, liveContainers } = assessment;
  const now = knownUntil(cluster, controller, assessment.now);
  const histories = assessment.histories.filter(({ pod }) => !pod?.ofEarlierLife);
  const all = allAttempts({ ...assessment, histories });
  const revision =
    wantedRevision(assessment)?.hash ?? liveContainers[0]?.current.attempt.pod?.revision ?? null;

  const ofAttempts = liveContainers.flatMap(({ current, blamed }) =>
    // A restart that has yet to get as far keeps its crash's warnings in view.
    [...new Set([current, blamed ?? current])].flatMap(({ attempt, warnings }) =>
      warnings
        .filter(({ happenedAt }) => happenedAt == null || attempt.pod?.revision === revision)
        .map((finding) => ({ finding, about: attempt, alike: undefined })),
    ),
  );
  const history = { attempts: all, foremost: liveContainers[0]?.current.attempt ?? null, revision, now };
  const current = [...ofAttempts, ...warnOfHistory(history)].filter(
    ({ finding }) => finding.happenedAt == null || now - finding.happenedAt <= warningLifetimeMs,
  );
  return warningRules.flatMap((rule) => {
    const { id } = rule;
    const keyOf = ({ subject, ignored }: Finding): string => `${ignored} ${rule.forOutage ? subject : ''}`;
    const distinct = new Map<string, (typeof current)[number]>();
    for (const found of current)
      if (found.finding.id === id && !distinct.has(keyOf(found.finding)))
        distinct.set(keyOf(found.finding), found);
    return [...distinct].map(([key, { finding, about, alike }]) => {
      const sharing = all.filter(({ warnings }) =>
        warnings.some((other) => other.id === id && keyOf(other) === key),
      );
      return place(finding, about, alike ?? sharing.map(({ attempt }) => attempt));
    });
  });
}
