import type { PodFact } from '../../observations/facts';
import { unknownExitCode, type EventDraft } from './reading';

const victim = /(?:Kill(?:ed)? process \d{1,10} \(|victim process: )([\w.-]{1,64})/;

/** The processes that a node's events say the kernel killed for memory. */
export function oomVictims(events: EventDraft[]): string[] {
  const kills = events.filter(({ reason }) => reason === 'OOMKilling' || reason === 'SystemOOM');
  return [...new Set(kills.flatMap(({ message }) => victim.exec(message)?.[1] ?? []))].slice(0, 100);
}

/** A node's event names no pod, so it explains only an unexplained end, and only where the names agree. */
export function markOomKills(pod: PodFact, victims: string[]): void {
  for (const { name, lastState } of pod.containers) {
    if (lastState?.exitCode !== unknownExitCode || lastState.reason !== null) continue;
    if (victims.some((each) => each === name || each.split('-')[0] === pod.name.split('-')[0]))
      lastState.reason = 'OOMKilled';
  }
}
