import type { V1ControllerRevision, V1ReplicaSet } from '@kubernetes/client-node';
import type { RevisionFact } from '../observations/rollout';
import { workloadKind } from './kinds/registry';
import { timeOf, type Raw } from './raw';
import { templateFields, type Digest } from './template';

type ReplicaSet = Raw<V1ReplicaSet>;

/** A ControllerRevision's data is a patch that replaces its owner's template. */
export type RawRevision = ReplicaSet &
  Partial<Pick<V1ControllerRevision, 'revision'>> & { data?: { spec?: Partial<ReplicaSet['spec']> } };

export interface OwnedRevision {
  ownerUid: string;
  fact: RevisionFact;
}

/** Null for one that no workload owns, or has numbered yet. */
export function summarizeRevision(object: RawRevision, digest: Digest): OwnedRevision | null {
  const { name, labels = {}, annotations = {}, ownerReferences, creationTimestamp } = object.metadata ?? {};
  const owner = ownerReferences?.find(({ controller }) => controller);
  const kind = workloadKind(owner?.kind ?? '');
  if (!owner || !kind) return null;
  const hash = kind.isLabelledByName ? name : labels[kind.revisionLabel];
  const number = object.revision ?? Number(annotations[kind.revisionAnnotation ?? '']);
  if (typeof hash !== 'string' || !Number.isSafeInteger(number)) return null;
  const template = (object.spec ?? object.data?.spec)?.template;
  // Bound to the owner, so that nobody can check a guess by putting it in a workload of their own.
  const fields = templateFields(
    template?.spec,
    (text) => digest(`${owner.uid} ${text}`),
    template?.metadata?.annotations,
  );
  return { ownerUid: owner.uid, fact: { hash, number, createdAt: timeOf(creationTimestamp), fields } };
}
