import type { Observation } from './observation';

/** The times in which whyz did not see the cluster. One that has not ended lasts until `now`. */
export function outagesIn(
  observations: Iterable<Observation>,
  now: number,
): { from: number; to: number; reason: string }[] {
  const outages: { from: number; to: number; reason: string }[] = [];
  let open: { from: number; reason: string } | null = null;
  for (const each of observations) {
    if (each.type === 'disconnected') open ??= { from: each.since ?? each.at, reason: each.reason };
    if (each.type !== 'connected' || !open) continue;
    if (each.at > open.from) outages.push({ ...open, to: each.at });
    open = null;
  }
  return open ? [...outages, { ...open, to: now }] : outages;
}
