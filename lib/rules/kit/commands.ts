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

/** The kubelet serves the log of a container's present run and of the one before, and no other. */
export function readLog(attempt: Attempt, text: string): NextStep {
  const { pod, container, run, endedAt } = attempt;
  const { state, lastState } = container ?? {};
  const isPresent = endedAt === null || (state?.kind !== 'waiting' && state?.runId === run?.id);
  const isKept = isPresent || (lastState?.runId === run?.id && pod?.deletingSince === null);
  if (!pod?.name || !isKept) return step(text, null);
  const which = [...(container?.name ? ['-c', container.name] : []), ...(isPresent ? [] : ['--previous'])];
  return { text, command: kubectl(attempt, 'logs', pod.name, ...which) };
}

export function describe(attempt: Attempt, text: string): NextStep {
  const { pod } = attempt;
  const command = pod?.name
    ? kubectl(attempt, 'describe', 'pod', pod.name)
    : onWorkload(attempt, ['describe']);
  // Saved text may not name the pod, and "See its node" alone would not say how.
  return command === null ? { text: text.replace(/[:.]?$/, ' (kubectl describe pod).') } : { text, command };
}

export function podsOnNode({ pod }: Attempt): string {
  const selector = pod?.node ? [`--field-selector=spec.nodeName=${pod.node}`] : [];
  return shellCommand('kubectl', 'get', 'pods', '-A', '-o', 'wide', ...selector);
}

export function checkPolicies(attempt: Attempt): NextStep {
  return step('See whether a policy blocks its way out:', kubectl(attempt, 'get', 'networkpolicy'));
}

/** Where its container stands in the workload, as a JSON pointer. Null for one that was injected, or if that is unknown. */
export function containerPath({ container, workload }: Attempt): string | null {
  const list = container?.role === 'main' ? 'containers' : 'initContainers';
  const index = workload?.template?.[list].indexOf(container?.name ?? '') ?? -1;
  return index < 0 ? null : `/spec/template/spec/${list}/${index}`;
}

/** A command that changes its container in the workload. An injected one is not there to change. */
export function onContainer(attempt: Attempt, verb: string[], ...flags: string[]): string | null {
  const isInjected = attempt.workload?.template && containerPath(attempt) === null;
  return attempt.container?.name && !isInjected ? onWorkload(attempt, verb, ...flags) : null;
}

/** Saved text may show only the folder that kubeadm keeps its files in. */
export function isStaticPod({ pod }: Attempt, text: string = ''): boolean {
  return pod?.isStatic ?? /\/etc\/kubernetes\/(?:pki|manifests)\//.test(text);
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
