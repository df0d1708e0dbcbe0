import type { Measure } from '../measure';
import { controllers } from './controllers';
import { explain } from './explain';
import { explainCluster } from './explain-cluster';
import { history } from './history';
import { load } from './load';
import { memory } from './memory';
import { paint } from './paint';
import { soak } from './soak';
import { status } from './status';
import { storm } from './storm';

/** In the order of the table. */
export const MEASURES: Measure[] = [
  status,
  memory,
  paint,
  storm,
  controllers,
  load,
  explain,
  explainCluster,
  history,
  soak,
];
