import type { Attempt } from '../../attempt/attempt';
import { readLog } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import { gist } from '../kit/shorten';
import type { Diagnosis } from '../rule';
import type { Outage } from './work';

const longestSummary = 240;

/** What is out and why: in the words of the rule that knows the error, or else in the program's own. */
export function describeOutage(
  { part, root, failure, evidence }: Outage,
  lead: string,
  attempt: Attempt,
): Diagnosis {
  if (root) {
    const opening = lead && `${lead}. `;
    const [said = '', ...quoted] = root.summary.split(': ');
    const room = longestSummary - opening.length - said.length - 2;
    const reason = quoted.length > 0 && room > 20 ? `${said}: ${gist(quoted.join(': '), room)}` : said;
    return { ...root, summary: opening + reason, evidence: [...root.evidence.slice(0, 3), ...evidence] };
  }
  const log = attempt.run?.signals.log;
  const remedy = log?.available === false ? log.remedy : null;
  const ask = failure
    ? 'whyz does not recognise this error. Read what surrounds it:'
    : 'whyz found no error for it in the log. Raise the log level, and read on:';
  return {
    summary: failure ? `${lead}: ${gist(failure.text, longestSummary - lead.length - 2)}` : lead,
    subject: part,
    confidence: 'likely',
    evidence: [failure && logEvidence(failure.line), ...evidence],
    nextSteps: [remedy ?? readLog(attempt, ask)],
  };
}
