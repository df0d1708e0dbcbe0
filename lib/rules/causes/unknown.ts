import type { Attempt } from '../../attempt/attempt';
import { abridge } from '../../text/format';
import type { Evidence } from '../../view/finding';
import { describe, readLog } from '../kit/commands';
import { eventEvidence, evidence, logEvidence } from '../kit/evidence';
import { statementOf } from '../kit/statement';
import type { CauseRule, Diagnosis } from '../rule';
import { lastWords } from '../suspects';

const routineWaits = ['ContainerCreating', 'PodInitializing'];

/** Warnings about a pod often clear within seconds. */
const patienceMs = 15_000;

function fromCrash(attempt: Attempt): Diagnosis {
  const [words] = lastWords(attempt);
  const end = attempt.run?.end;
  const log = attempt.run?.signals.log;
  const said = words ? statementOf(words).text : end?.message;
  const detail = said
    ? `after: ${abridge(said, 170)}`
    : log?.available === false
      ? 'and its log cannot be read'
      : 'with no error in its log';
  return {
    summary: `${end ? `Exited with code ${end.exitCode}` : 'Ended'} ${detail}`,
    subject: null,
    confidence: 'likely',
    evidence: [
      ...(words ? lastWords(attempt).reverse() : attempt.lines.slice(-3)).map((line) => logEvidence(line)),
      ...(end?.message ? [evidence('status', end.message)] : []),
    ],
    nextSteps: [readLog(attempt, 'whyz does not recognise this failure. Read the whole log:')],
  };
}

function obstacles({ container, events, until }: Attempt): Evidence[] {
  const state = container?.state;
  const blocked = state?.kind === 'waiting' && state.reason !== null && !routineWaits.includes(state.reason);
  const warnings = events.filter(
    (event) => event.type === 'Warning' && until - (event.firstAt ?? 0) >= patienceMs,
  );
  return [
    ...(blocked ? [evidence('status', [state.reason, state.message].filter(Boolean).join(': '))] : []),
    ...warnings.slice(-2).reverse().map(eventEvidence),
  ];
}

export const unknownCause: CauseRule = {
  id: 'unknown',
  fromOutcome(attempt): Diagnosis | null {
    if (attempt.crashed) return fromCrash(attempt);
    const found = attempt.progress === 'waiting' ? obstacles(attempt) : [];
    if (!found[0]) return null;
    return {
      summary: `No process has started. ${found[0].text}`,
      subject: null,
      confidence: 'likely',
      evidence: found,
      nextSteps: [describe(attempt, 'See what Kubernetes says about it:')],
    };
  },
};
