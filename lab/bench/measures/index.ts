import type { Measure } from '../measure';

/** In the order of the table. */
export const MEASURES: Measure[] = [];
