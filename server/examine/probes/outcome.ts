import type { NextStep, Route } from '../../../lib/observations/observation';
import type { MetricsReading, ReadyzReading } from '../../../lib/observations/readings';

export interface Loss {
  type: 'signal-lost';
  why: string;
  remedy: NextStep | null;
  /** Asking again will not help until someone changes something. */
  lasting: boolean;
  /** Prometheus gives this signal meanwhile. */
  isCovered?: boolean;
}

export type Outcome =
  | { type: 'readyz'; reading: ReadyzReading; route: Route }
  | { type: 'metrics'; reading: MetricsReading; route: Route }
  | Loss;
