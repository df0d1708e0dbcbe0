import type { Measure } from '../measure';
import { explain } from './explain';
import { load } from './load';
import { memory } from './memory';
import { status } from './status';

/** In the order of the table. */
export const MEASURES: Measure[] = [status, memory, load, explain];
