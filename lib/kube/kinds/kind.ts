import type { V1Deployment } from '@kubernetes/client-node';
import type { WorkloadFact } from '../../observations/facts';
import type { RolloutFact } from '../../observations/rollout';
import type { Raw } from '../raw';

/** The alphabet of generated suffixes and template hashes: it has no vowels, so that it spells no word. */
export const generated = '[bcdfghjklmnpqrstvwxz2456789]';

/** The fields that every kind shares: its metadata, selector, pod template and conditions. */
export type RawWorkload = Raw<Pick<V1Deployment, 'metadata'>> & {
  spec?: Pick<NonNullable<Raw<V1Deployment>['spec']>, 'selector' | 'template'>;
  status?: Pick<NonNullable<Raw<V1Deployment>['status']>, 'conditions' | 'observedGeneration'>;
};

type Counts = Pick<WorkloadFact, 'desired' | 'ready' | 'updated'>;

export interface KindStatus extends Counts, Pick<RolloutFact, 'total' | 'available'> {
  strategy: string | undefined;
  progressDeadlineMs?: number | null;
  rollout?: Partial<RolloutFact>;
}

/** One kind of workload. Outside the `apps` group its CRD may be absent, and `kubectl rollout` does not know it. */
export interface WorkloadKind {
  kind: string;
  /** The path of its group and version, its plural there, and the short name that kubectl takes. */
  api: string;
  resource: string;
  shortName: string;
  /** Captures the workload's name from that of a pod. */
  podName: RegExp;
  /** What holds its revisions. Its pods belong to its ReplicaSets, if it has those. */
  revisions: 'replicasets' | 'controllerrevisions';
  /** The label that gives a pod its revision. The revision has it too, unless its value is the revision's name. */
  revisionLabel: string;
  isLabelledByName?: true;
  /** The annotation that numbers its ReplicaSets. */
  revisionAnnotation?: string;
  readStatus(object: RawWorkload): KindStatus;
  /** By the test that `kubectl rollout status` applies. */
  isComplete(counts: Counts, rollout: RolloutFact): boolean;
  /** It waits for a broken pod to be Ready before it replaces it, even to undo. */
  keepsBrokenPods?: true;
  /** A complete rollout may leave old pods behind, as on a node with a new taint. */
  leavesOldPods?: true;
}
