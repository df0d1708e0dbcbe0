import type { Attempt } from '../attempt/attempt';
import { oneLine } from '../text/clean';
import { truncate } from '../text/format';
import type { Finding } from '../view/finding';
import type { Diagnosis } from './rule';

const limits = { summary: 240, subject: 120, evidence: 6 };

/** A rule's answer, cut to size, and marked if the team has accepted it. */
export function toFinding<Id extends string>(
  id: Id,
  diagnosis: Diagnosis,
  { settings }: Attempt,
): Finding<Id> {
  const distinct = diagnosis.evidence
    .flatMap((item) => item || [])
    .filter(
      (item, index, all) =>
        all.findIndex((other) => other.text === item.text && other.line === item.line) === index,
    );
  const subject = diagnosis.subject === null ? null : truncate(oneLine(diagnosis.subject), limits.subject);
  const isIgnored = settings.ignore?.some(
    (each) =>
      each.id === id && (each.subject === null || each.subject.toLowerCase() === subject?.toLowerCase()),
  );
  return {
    id,
    summary: truncate(oneLine(diagnosis.summary), limits.summary).replace(
      /^[a-z]+ /,
      (word) => word.charAt(0).toUpperCase() + word.slice(1),
    ),
    subject,
    confidence: diagnosis.confidence,
    evidence: distinct.slice(0, limits.evidence),
    nextSteps: diagnosis.nextSteps
      .flatMap((step) => step || [])
      .map((step) => (typeof step === 'string' ? { text: step } : step)),
    ...(diagnosis.stack && { stack: diagnosis.stack }),
    ...(diagnosis.happenedAt != null && { happenedAt: diagnosis.happenedAt }),
    ...(isIgnored && { ignored: true }),
  };
}
