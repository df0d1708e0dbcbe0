import type { AttemptSummary, PodSummary } from '../../lib/view/detail';

/** "2", or "2 of …lh9fz" among several pods, whose names mostly differ only at the end. */
export function runName({ restart, pod }: AttemptSummary, pods: PodSummary[]): string {
  if (pods.length < 2) return String(restart + 1);
  const end = pod.slice(-5);
  const isEnough = pods.every(({ name }) => name === pod || !name.endsWith(end));
  return `${restart + 1} of ${isEnough ? `…${end}` : pod}`;
}
