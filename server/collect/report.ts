import type { Undated } from '../../lib/observations/observation';

/** Stamps an observation with the time, and hands it on. */
export type Emit = (fact: Undated) => void;
