import type { Attempt } from '../../attempt/attempt';
import { denialKey } from '../../model/fold-answer';
import type { Denial } from '../../observations/questions';
import { formatDuration } from '../../text/format';
import { onWorkload, step } from '../kit/commands';
import { describeDenial, parseDenial } from '../kit/denial';
import { evidence, logEvidence } from '../kit/evidence';
import { grantSteps } from '../kit/grant';
import { gist } from '../kit/shorten';
import { statementOf } from '../kit/statement';
import type { Advice, Warning, WarningRule } from '../rule';

const startMs = 600_000;

const waitFirst = 'Have it wait until the API server answers, and its permissions exist, before it reports.';

function reportAgain(attempt: Attempt): Advice {
  return step(
    'The event is gone. If it reports only at start or rarely, restart it to report again:',
    onWorkload(attempt, ['rollout', 'restart']),
  );
}

function byDenial(
  attempt: Attempt,
  denial: Denial,
  droppedAt: number | null,
): Pick<Warning, 'summary' | 'evidence' | 'nextSteps'> {
  const answer = attempt.answers.permissions.get(denialKey(denial));
  if (answer?.allowed !== true) {
    const now = answer?.allowed === false ? '. That permission is still missing' : '';
    const unchecked =
      answer?.unavailable &&
      evidence('cluster', `whyz cannot tell whether it is allowed by now: ${answer.unavailable}`);
    return {
      summary: `An event was dropped for good: ${describeDenial(denial)}${now}`,
      evidence: [
        answer?.allowed === false ? evidence('cluster', 'No role binding grants it now') : unchecked,
      ],
      nextSteps: [...grantSteps(denial, attempt).slice(0, 2), reportAgain(attempt)],
    };
  }
  const { binding, createdAt = null } = answer.grantedBy ?? {};
  // A binding's time has whole seconds, so one made in the same second can seem older.
  const lateMs =
    createdAt !== null && droppedAt !== null && createdAt > droppedAt - 1000
      ? Math.max(0, createdAt - droppedAt)
      : null;
  const late =
    lateMs === null ? '' : lateMs < 1000 ? ', made moments later' : `, made ${formatDuration(lateMs)} later`;
  return {
    summary: `An event was dropped for good: it came before the permission to ${denial.verb} ${denial.resource}, which has been granted since`,
    evidence: [
      evidence(
        'cluster',
        `Allowed now${binding ? ` by ${binding}` : ''}${late}`,
        lateMs === null ? null : createdAt,
      ),
    ],
    nextSteps: [reportAgain(attempt), waitFirst],
  };
}

export const lostWrite: WarningRule = {
  id: 'lost-write',
  label: 'Write lost',
  meaning: 'It reported something to the API server, and the report was dropped.',
  signs:
    'An event that client-go’s recorder dropped, outside a namespace that is being deleted: for a missing permission, or for any reason in the first 10 minutes. It stays while the permission is missing.',
  fix: waitFirst,
  traits: { isAboutStart: true },
  forAttempt(attempt): Warning | null {
    if (!attempt.lostWrite) return null;
    const { dropped, retried } = attempt.lostWrite;
    const { text } = statementOf(dropped);
    const denial = parseDenial(text);
    // One event dropped in a long life, for a passing reason, is routine.
    if (!denial && (dropped.at ?? 0) - (attempt.startedAt ?? 0) > startMs) return null;
    const stillDenied =
      denial !== null && attempt.answers.permissions.get(denialKey(denial))?.allowed === false;
    const finding = denial
      ? byDenial(attempt, denial, dropped.at)
      : {
          summary: `An event was dropped for good: ${gist(dropped.record.error ?? text, 180)}`,
          evidence: [],
          nextSteps: [reportAgain(attempt), waitFirst],
        };
    return {
      ...finding,
      subject: denial?.resource ?? 'events',
      confidence: 'certain',
      evidence: [retried && logEvidence(retried), logEvidence(dropped), ...finding.evidence],
      happenedAt: stillDenied ? null : dropped.at,
    };
  },
};
