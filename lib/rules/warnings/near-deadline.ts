import type { Attempt } from '../../attempt/attempt';
import { shareUsed } from '../../attempt/hang';
import { unnamedSources } from '../../attempt/informers';
import { formatDuration, listOf } from '../../text/format';
import type { Deadline } from '../../view/phases';
import { evidence } from '../kit/evidence';
import { allowLongerStart } from '../kit/longer-start';
import { syncWasRepaired } from '../kit/repaired';
import { blameSync, countEvidence } from '../kit/sync-blame';
import type { ControllerWarning, Warning, WarningRule } from '../rule';
import { forecastOf, slowestFirst } from '../../attempt/sync-forecast';

const nearShare = 0.7;

function waitingOn(attempt: Attempt): string {
  const pending = slowestFirst(attempt, []).filter((informer) => informer.state !== 'synced');
  const loops = [...new Set(pending.flatMap((informer) => informer.loop ?? []))];
  const kinds = [...new Set(pending.map((informer) => informer.source))].filter(
    (source) => source !== unnamedSources,
  );
  return kinds.length > 0
    ? `: ${loops.length === 1 ? `its ${listOf(loops)} controller` : 'it'} still waits on ${listOf(kinds, 4)}`
    : '';
}

function describe(attempt: Attempt, deadline: Deadline): Warning {
  const { id, startedAt, dueAt, stoppedAt, basis, from } = deadline;
  const allowed = `${basis === 'inferred' ? 'assumed ' : ''}${formatDuration(dueAt - startedAt)}`;
  const isSync = id === 'cache-sync';
  const [what, limit] = isSync ? ['Cache sync', 'timeout'] : ['Its start', deadline.label.toLowerCase()];
  return {
    summary:
      stoppedAt === null
        ? `${what} has used most of its ${allowed} ${limit}${isSync ? waitingOn(attempt) : ''}`
        : `${what} took ${formatDuration(stoppedAt - startedAt)} of its ${allowed} ${limit}: a little slower, and it will crash-loop`,
    subject: deadline.label.toLowerCase(),
    confidence: basis === 'measured' ? 'certain' : 'likely',
    evidence: [
      evidence(
        isSync ? 'inferred' : 'status',
        `The countdown of ${formatDuration(dueAt - startedAt)} began. That limit is from ${from}`,
        startedAt,
      ),
      ...(isSync ? [...blameSync(attempt).evidence, ...countEvidence(attempt)] : []),
    ],
    nextSteps: isSync
      ? [
          {
            text: 'Raise its cache-sync timeout now, before the cluster grows. Then narrow its watches, or make its event handlers cheaper.',
          },
        ]
      : [allowLongerStart(attempt, id === 'startup-probe' ? 'startup' : 'liveness')],
    happenedAt: stoppedAt,
  };
}

function foresee(attempt: Attempt, all: Attempt[]): ControllerWarning | null {
  const deadline = attempt.deadlines.find(({ id, stoppedAt }) => id === 'cache-sync' && stoppedAt === null);
  const forecast = deadline && forecastOf(attempt, all);
  if (!deadline || !forecast || shareUsed(deadline, forecast.value.endsAt) < nearShare) return null;
  const { kind, endsAt } = forecast.value;
  const { startedAt, dueAt, basis } = deadline;
  const known = describe(attempt, deadline);
  const allowed = `${basis === 'inferred' ? 'assumed ' : ''}${formatDuration(dueAt - startedAt)}`;
  const what = kind === unnamedSources ? 'Cache sync' : `Syncing ${kind}`;
  return {
    ...known,
    about: attempt,
    summary: `${what} is likely to take about ${formatDuration(endsAt - startedAt)}, ${endsAt > dueAt ? 'more than' : 'close to'} its ${allowed} timeout`,
    confidence: 'likely',
    evidence: [evidence('inferred', `A forecast: ${forecast.from}`), ...known.evidence],
  };
}

export const nearDeadline: WarningRule = {
  id: 'near-deadline',
  label: 'Near a deadline',
  meaning:
    'A start uses most of the time that it is allowed, so a larger cluster or a slower node will break it.',
  signs:
    '70% of the cache-sync timeout or a probe’s budget, in a start that is running or that succeeded. A running sync is forecast from the last good start and the growth in objects since.',
  fix: 'Raise the timeout or the budget now. Then narrow its watches, or make its event handlers cheaper.',
  traits: { isAboutStart: true },
  forAttempt(attempt): Warning | null {
    if (attempt.crashed || attempt.sync.timeout || syncWasRepaired(attempt)) return null;
    const near = attempt.deadlines.find(
      (deadline) => deadline.id !== 'back-off' && shareUsed(deadline, attempt.until) >= nearShare,
    );
    return near ? describe(attempt, near) : null;
  },
  forController({ attempts }): ControllerWarning | null {
    const all = attempts.map(({ attempt }) => attempt);
    return all.flatMap((attempt) => foresee(attempt, all) ?? []).at(-1) ?? null;
  },
};
