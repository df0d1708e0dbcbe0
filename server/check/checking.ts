import type { Applied } from '../../lib/kube/applied';
import type { NextStart } from '../../lib/observations/next-start';
import type { Needs } from '../../lib/risks/needs';
import type { ClusterReads, Unread } from './cluster-reads';

/** What the parts of one controller's check share. */
export interface Checking {
  reads: ClusterReads;
  /** Null for the cluster as it is. */
  applied: Applied | null;
  needs: Needs;
  unread: (about: NextStart['unread'][number]['about'], why: string | Unread) => void;
}
