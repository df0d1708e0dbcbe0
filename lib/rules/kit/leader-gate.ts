import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { onWorkload, step } from './commands';

const recreate = { type: 'Recreate', rollingUpdate: null };
const allAtOnce = { rollingUpdate: { maxUnavailable: '100%' } };

/** For a controller that is Ready only once it leads: have a rollout stop the old leader without waiting. */
export function letLeaderGo(attempt: Attempt): NextStep[] {
  const patch = (strategy: object): string | null =>
    onWorkload(attempt, ['patch'], '--type=merge', '-p', JSON.stringify({ spec: { strategy } }));
  const passOnStandby = { text: 'Or make its readiness check pass on a standby.' };
  // Other kinds have no Recreate, and replacing all of their pods at once may not be safe.
  if (attempt.workload?.kind !== 'Deployment')
    return [{ text: 'In each rollout, delete the old leader’s pod once a new one runs.' }, passOnStandby];
  return [
    step('Have a rollout stop the old leader first. Set the same in its manifest:', patch(recreate)),
    step('Or keep rolling updates, and let them take every old pod away:', patch(allAtOnce)),
    passOnStandby,
  ];
}
