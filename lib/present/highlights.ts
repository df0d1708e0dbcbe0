import type { Attempt } from '../attempt/attempt';
import { unsyncedWindow } from '../rules/warnings/ready-before-synced';
import { measured, unknown } from '../view/basis';
import type { AttemptDetail } from '../view/detail';
import type { Judged } from '../verdict/judge';
import { traitsOf } from '../view/finding';

type Highlights = Pick<AttemptDetail, 'gaps' | 'marks' | 'stack' | 'waiters'>;

function gapsOf({ attempt, cause }: Judged): Highlights['gaps'] {
  const { idle, silence, endedAt } = attempt;
  const unsynced = unsyncedWindow(attempt);
  return [
    ...(idle ? [{ label: 'Idle', from: idle.from, to: idle.to }] : []),
    ...(silence && traitsOf(cause).isHang ? [{ label: 'Silent', from: silence.since, to: endedAt }] : []),
    ...(unsynced ? [{ label: 'Ready but not synced', ...unsynced }] : []),
  ];
}

function marksOf({ idle, lostWrite, stacks }: Attempt): Highlights['marks'] {
  const moments = [
    { label: 'Node Ready', at: idle?.waiting.kind === 'node' ? idle.waiting.readyAt : null },
    { label: 'Write failed', at: lostWrite?.retried?.at },
    { label: 'Event dropped', at: lostWrite?.dropped.at },
    { label: 'Stack taken', at: stacks?.at },
  ];
  return moments.flatMap(({ label, at }) => (at == null ? [] : { label, at }));
}

function waitersOf({ idle, answers }: Attempt): Highlights['waiters'] {
  if (idle?.waiting.kind !== 'node') return null;
  const answer = answers.waitingPods.get(idle.waiting.node);
  if (!answer) return unknown('The pods on its node have not been listed yet.');
  const { node, pods, total, unavailable } = answer;
  return unavailable ? unknown(unavailable) : measured({ node, pods, total }, 'the pods on its node');
}

/** What an attempt's findings point at on its charts. */
export function highlightsOf(judged: Judged): Highlights {
  const { attempt, cause } = judged;
  return {
    gaps: gapsOf(judged),
    marks: marksOf(attempt),
    stack: cause?.stack ?? null,
    waiters: waitersOf(attempt),
  };
}
