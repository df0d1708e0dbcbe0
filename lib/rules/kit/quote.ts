import { oneLine } from '../../text/clean';
import { abridge } from '../../text/format';
import type { Advice, Diagnosis } from '../rule';
import { logEvidence } from './evidence';
import type { Statement } from './statement';
import { excerpt } from './shorten';

const longest = { summary: 240, lead: 130, subject: 120 };

export interface Blame {
  /** What is wrong, in our words. */
  lead: string;
  /** The part of the error that decided it. */
  words: string;
  subject: string | null;
  /** The text states the cause, rather than suggests it. */
  stated: boolean;
  nextSteps: Advice[];
}

/** A diagnosis whose summary says what is wrong, then quotes the error. */
export function blame(error: Statement, { lead, words, subject, stated, nextSteps }: Blame): Diagnosis {
  const opening = `${abridge(lead, longest.lead)}: `;
  return {
    summary: opening + excerpt(error.text, words, longest.summary - opening.length),
    subject: subject === null ? null : abridge(oneLine(subject), longest.subject),
    confidence: stated ? 'certain' : 'likely',
    evidence: [logEvidence(error.line, error.text)],
    nextSteps,
  };
}
