import type { AttemptFacts } from './facts';
import type { Election } from './election';

/** True for a container that only helps the controller in its pod. A pod may hold several controllers. */
export function isSidecar({ pod, container, lines, run }: AttemptFacts, election: Election | null): boolean {
  if (!pod || !container || container.role === 'init') return false;
  if (container.role === 'sidecar') return true;
  if ((pod.primaryContainer ?? container.name) === container.name || election !== null) return false;
  const hasLoops = (run?.metrics.latest?.loops.length ?? 0) > 0;
  return (
    !hasLoops && !lines.some(({ milestone, reconcile }) => milestone?.kind === 'workers-started' || reconcile)
  );
}
