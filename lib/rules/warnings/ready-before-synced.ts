import type { Attempt } from '../../attempt/attempt';
import { isInCharge } from '../../attempt/election';
import { formatDuration } from '../../text/format';
import { evidence } from '../kit/evidence';
import { syncWasRepaired } from '../kit/repaired';
import type { Warning, WarningRule } from '../rule';
import { unnamedSources } from '../../attempt/informers';

/** Nearly every scaffolded controller is Ready a moment before it has synced. */
const windowThatMattersMs = 5000;

/** The time in which it was Ready and in charge, but not synced. */
export function unsyncedWindow({
  run,
  sync,
  election,
  endedAt,
  until,
  partlySynced,
  isSidecar,
}: Attempt): { from: number; to: number | null } | null {
  const readyAt = run?.readyAt ?? null;
  if (readyAt === null || sync.state === 'unseen' || sync.startedAt === null || sync.inferredFrom)
    return null;
  if (!isInCharge(election) || partlySynced || isSidecar) return null;
  // A manager of dozens of loops sets them all up before it starts any informer.
  const waits = sync.informers.filter(({ source }) => source === unnamedSources);
  const setUpAt =
    waits.length >= 10
      ? Math.max(...waits.map(({ startedAt }) => Math.min(startedAt, sync.finishedAt ?? until)))
      : 0;
  const from = Math.max(readyAt, sync.startedAt, election?.acquiredAt ?? 0, setUpAt);
  const to = sync.finishedAt ?? sync.timeout?.at ?? endedAt;
  return (to ?? until) - from >= windowThatMattersMs ? { from, to } : null;
}

export const readyBeforeSynced: WarningRule = {
  id: 'ready-before-synced',
  label: 'Ready before synced',
  meaning: 'It reports Ready before it can work, so a rollout removes the old pods too soon.',
  signs: '5 s of being Ready, and in charge, without synced caches.',
  fix: 'Make a readiness check wait for cache sync, on standbys too.',
  traits: { isAboutStart: true },
  forAttempt(attempt): Warning | null {
    const window = unsyncedWindow(attempt);
    if (!window || syncWasRepaired(attempt)) return null;
    const { from, to } = window;
    const role = attempt.election ? 'Ready and leading' : 'Ready';
    return {
      summary:
        to === null
          ? `It is ${role}, but its caches have not synced: Kubernetes counts it as up while it does no work`
          : `It was ${role} for ${formatDuration(to - from)} without synced caches, and did no work in that time`,
      subject: 'readiness probe',
      confidence: 'certain',
      evidence: [
        evidence('status', 'The pod turned Ready', attempt.run?.readyAt),
        attempt.sync.finishedAt === null
          ? evidence(
              'inferred',
              'Its cache sync began, and its log shows no end to it',
              attempt.sync.startedAt,
            )
          : evidence('inferred', 'Its cache sync ended', attempt.sync.finishedAt),
      ],
      nextSteps: [
        'Make a readiness check wait for cache sync, on standbys too, so that a rollout keeps the old pods until the new ones work.',
      ],
      happenedAt: to,
    };
  },
};
