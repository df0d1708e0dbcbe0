/** The nearest-rank percentile, with `share` from 0 to 1. */
export function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const value = sorted[Math.max(Math.ceil(share * sorted.length) - 1, 0)];
  if (value === undefined) throw new Error('There are no values to take a percentile of.');
  return value;
}

/** Of an even number of values, the lower of the middle two. */
export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}
