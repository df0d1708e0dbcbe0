import type { NextStep } from '../observations/observation';
import { listOf, plural } from '../text/format';
import type { ControllerEntry } from './entry';
import type { PodGroup, RolloutView } from './rollout';
import type { ControllerDetail } from './detail';

/** Wording that the screen and the copied summary share. */

export function revisionName({ number, hash }: { number: number | null; hash: string }): string {
  return `revision ${number ?? hash}`;
}

export function describeSample({ examined, pods }: NonNullable<ControllerEntry['sample']>): string {
  return `${examined} of ${plural(pods, 'pod')} examined`;
}

/** Null when nothing sets the group apart. */
export function describeInCommon({ count, inCommon }: PodGroup): string | null {
  if (inCommon.length === 0) return null;
  const traits = inCommon.map(({ trait, value }) => `${trait} ${value}`);
  const all = count === 2 ? 'Both' : `All ${count}`;
  return `${all} have ${listOf(traits, traits.length)}, unlike most healthy pods.`;
}

export function describeLeader({ leader, revisions }: RolloutView): string | null {
  if (!leader) return null;
  const revision = revisions.find(({ hash }) => hash === leader.revision);
  const who = revision ? `${leader.pod} (${revisionName(revision)})` : leader.pod;
  return `${who} leads, ${leader.hasWorkers ? 'and has workers' : 'but has no workers: nothing reconciles'}.`;
}

export function stepsNotIn(steps: NextStep[], shown: NextStep[]): NextStep[] {
  const identity = ({ command, text }: NextStep): string => command ?? text;
  const known = new Set(shown.map(identity));
  return steps.filter((step) => !known.has(identity(step)));
}

/** A blocker that only quotes the answer is cut to its own words. */
export function briefBlocker(blocker: string, answered: string | undefined): string {
  const quote = `: ${answered}`;
  return answered && blocker.endsWith(quote) ? `${blocker.slice(0, -quote.length)}, as above.` : blocker;
}

/** Otherwise "2/2 pods ready" would seem to contradict "failing". */
export function describeReady({
  ready,
  desired,
  rollout,
}: Pick<ControllerDetail, 'ready' | 'desired' | 'rollout'>): string {
  const revisions = rollout?.revisions ?? [];
  const onlyOld =
    revisions.some((each) => each.wanted && each.ready === 0) && revisions.some((each) => each.ready > 0);
  return `${ready}/${desired} pods ready${ready > 0 && onlyOld ? ', none of the new revision' : ''}`;
}

/** Says so when whyz read only some of the restarts. Null when nothing has failed. */
export function describeRestarts({ restarts, examined }: ControllerEntry): string | null {
  if (restarts === 0) return examined === 0 ? null : plural(examined, 'failed run');
  return plural(restarts, 'restart') + (examined < restarts ? `, ${examined} examined` : '');
}
