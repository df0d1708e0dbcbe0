import type { ContainerFact, PodFact } from '../../observations/facts';
import { unknownExitCode, type EventDraft } from './reading';

const victim = /(?:Kill(?:ed)? process \d{1,10} \(|victim process: )([\w.-]{1,64})/;

/** The processes that a node's events say the kernel killed for memory. */
export function oomVictims(events: EventDraft[]): string[] {
  const kills = events.filter(({ reason }) => reason === 'OOMKilling' || reason === 'SystemOOM');
  return [...new Set(kills.flatMap(({ message }) => victim.exec(message)?.[1] ?? []))].slice(0, 100);
}

/** The kernel cuts a process's name to this. */
const longestName = 15;

function namesOf(pod: PodFact, { name, args }: ContainerFact): string[] {
  const program = args[0]?.split('/').at(-1) ?? name;
  const workload = pod.name.replace(/(?:-[a-z\d]{6,10})?-(?:[a-z\d]{5}|\d{1,4})$/, '');
  return [name, program, workload].map((each) => each.slice(0, longestName));
}

/** A node's event names no pod, so it explains an unexplained end only where one workload alone bears the name. */
export function markOomKills(pods: PodFact[], victims: string[]): void {
  const ends = pods.flatMap((pod) =>
    pod.containers.flatMap((container) => {
      const { lastState } = container;
      const isUnexplained = lastState?.exitCode === unknownExitCode && lastState.reason === null;
      return isUnexplained ? { lastState, names: namesOf(pod, container) } : [];
    }),
  );
  for (const process of victims) {
    const named = ends.filter(({ names }) => names.includes(process.slice(0, longestName)));
    if (new Set(named.map(({ names }) => names.join())).size > 1) continue;
    for (const { lastState } of named) lastState.reason = 'OOMKilled';
  }
}
