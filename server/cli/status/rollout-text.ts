import { formatDuration, listOf, plural } from '../../../lib/text/format';
import type { ControllerDetail } from '../../../lib/view/detail';
import type { ControllerEntry } from '../../../lib/view/entry';
import type { Change, PodGroup, RolloutView } from '../../../lib/view/rollout';
import { briefBlocker, revisionName } from '../../../lib/view/summary-rollout';
import type { Page } from '../page';
import { writeList, writeSteps } from './lists';

export function writeBlockedWrites(page: Page, { blockedWrites }: ControllerEntry): void {
  writeList(
    page,
    'Blocks',
    blockedWrites.map(
      ({ webhook, writes, narrowed }) =>
        `${listOf(writes)}${narrowed ? ', where its selectors match' : ''} (webhook ${webhook})`,
    ),
  );
}

export function writeUnblocking(page: Page, { blockedWrites }: ControllerEntry): void {
  const remedies = new Map(blockedWrites.map(({ remedy }) => [remedy.command ?? remedy.text, remedy]));
  writeSteps(page, 'Unblock', [...remedies.values()]);
}

/** Where the rollout stands, who leads, what changed, and which pods are affected. */
export function writeRollout(page: Page, { rollout, groups, cause }: ControllerDetail, now: number): void {
  if (rollout) {
    const { summary, state, blockers, caveats, deadline } = rollout;
    const left = deadline && deadline.dueAt > now ? formatDuration(deadline.dueAt - now) : null;
    writeList(page, 'Rollout', [
      `${summary} (${state})`,
      ...blockers.map((blocker) => briefBlocker(blocker, cause?.summary)),
      ...caveats,
      ...(left ? [`Progress deadline: ${left} left`] : []),
    ]);
    writeList(page, 'Leader', leaderOf(rollout));
    writeList(page, 'Changed', changesOf(rollout));
  }
  writeList(page, 'Pods', groups.length > 1 ? groups.map(groupText) : []);
}

function leaderOf({ leader, revisions }: RolloutView): string[] {
  if (!leader) return [];
  const revision = revisions.find(({ hash }) => hash === leader.revision);
  const of = revision ? ` (${revisionName(revision)}, ${revision.wanted ? 'new' : 'old'})` : '';
  return [`${leader.pod}${of}${leader.hasWorkers ? '' : ', with no workers yet'}`];
}

function changesOf({ changes, lastGood }: RolloutView): string[] {
  if (!changes.value?.length || !lastGood.value) return [];
  const trust = lastGood.basis === 'measured' ? 'which whyz saw work' : 'which whyz did not see run';
  return [`since ${revisionName(lastGood.value)}, ${trust}:`, ...changes.value.map(changeText)];
}

export function changeText({ container, what, from, to }: Change): string {
  const name = what.replace(/ (?:added|removed)$/, '');
  const setting = container ? `${name} of ${container}` : name;
  if (from === null) return `${setting}: added ${to}`;
  return to === null ? `${setting}: removed ${from}` : `${setting}: ${from} → ${to}`;
}

function groupText({ label, pods, inCommon }: PodGroup): string {
  const shared = inCommon.map(({ trait, value }) => `${trait} ${value}`).join(', ');
  return `${label}: ${plural(pods.length, 'pod')}${shared ? `, all with ${shared}` : ''}`;
}
