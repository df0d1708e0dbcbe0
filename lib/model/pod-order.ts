import type { PodState } from './state';

/** Oldest first, whichever a relist happened to send first. Undated pods, from saved text, keep their order. */
export function byAge({ fact: a }: PodState, { fact: b }: PodState): number {
  const older = (a.createdAt ?? 0) - (b.createdAt ?? 0);
  if (older !== 0 || a.createdAt === null) return older;
  return Number(a.name > b.name) - Number(a.name < b.name);
}
