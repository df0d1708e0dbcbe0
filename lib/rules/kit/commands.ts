import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { shellCommand } from '../../text/shell';

/** `kubectl` in the attempt's namespace, where that is known. */
export function kubectl({ workload, pod }: Attempt, ...words: string[]): string {
  const namespace = workload?.namespace ?? pod?.namespace;
  return shellCommand('kubectl', ...(namespace ? ['-n', namespace] : []), ...words);
}

/** `deployment/NAME`; null for a static pod, which no command can change. */
function workloadRef({ workload }: Attempt): string | null {
  return workload?.name && workload.kind !== 'Pod' ? `${workload.kind.toLowerCase()}/${workload.name}` : null;
}

export function step(text: string, command: string | null): NextStep {
  return command === null ? { text: text.replace(/:$/, '.') } : { text, command };
}

export function onWorkload(attempt: Attempt, verb: string[], ...flags: string[]): string | null {
  const ref = workloadRef(attempt);
  return ref === null ? null : kubectl(attempt, ...verb, ref, ...flags);
}

export function readLog(attempt: Attempt, text: string): NextStep {
  const { pod, container, endedAt } = attempt;
  if (!pod?.name) return step(text, null);
  const previous = endedAt !== null && container?.lastState ? ['--previous'] : [];
  return {
    text,
    command: kubectl(
      attempt,
      'logs',
      pod.name,
      ...(container?.name ? ['-c', container.name] : []),
      ...previous,
    ),
  };
}

export function describe(attempt: Attempt, text: string): NextStep {
  const { pod } = attempt;
  const command = pod?.name
    ? kubectl(attempt, 'describe', 'pod', pod.name)
    : onWorkload(attempt, ['describe']);
  // Saved text may not name the pod, and "See its node" alone would not say how.
  return command === null ? { text: text.replace(/[:.]?$/, ' (kubectl describe pod).') } : { text, command };
}

/** A strategic merge patch of the attempt's container. */
export function patchContainer(attempt: Attempt, change: object): string | null {
  const { container } = attempt;
  if (!container?.name) return null;
  const list = container.role === 'main' ? 'containers' : 'initContainers';
  const patch = { spec: { template: { spec: { [list]: [{ name: container.name, ...change }] } } } };
  return onWorkload(attempt, ['patch'], '-p', JSON.stringify(patch));
}

export function rollBack(attempt: Attempt, text: string): NextStep {
  return step(text, onWorkload(attempt, ['rollout', 'undo']));
}

/** "container manager", or "the container" where saved text does not name it. */
export function containerLabel({ container }: Attempt): string {
  const kind = container?.role === 'init' ? 'init container' : 'container';
  return container?.name ? `${kind} ${container.name}` : `the ${kind}`;
}

export function isRollBack({ command }: NextStep): boolean {
  return command?.includes(' rollout undo ') ?? false;
}
