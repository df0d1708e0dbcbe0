/** Saved text often gives ages, or times with no year. These are placed before this moment, and no real time is. */
export const undatedNow = Date.UTC(2000, 0, 1);

/** The middle of a leap year, so that every month and day falls into that same year. */
export const undatedYear = Date.UTC(1996, 6, 2);

export function isUndated(at: number): boolean {
  return at <= undatedNow;
}
