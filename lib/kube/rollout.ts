import type { V1DaemonSet, V1Deployment, V1StatefulSet } from '@kubernetes/client-node';
import type { WorkloadKind } from '../observations/facts';
import type { RolloutFact } from '../observations/rollout';
import { managerOf } from './manager';
import { timeOf, type Raw } from './raw';

export type RawWorkload = Raw<V1Deployment> | Raw<V1DaemonSet> | Raw<V1StatefulSet>;

type Particulars = Pick<RolloutFact, 'total' | 'available' | 'strategy'> & Partial<RolloutFact>;

export function rolloutFact(kind: Exclude<WorkloadKind, 'Pod'>, object: RawWorkload): RolloutFact {
  const { metadata = {}, status } = object;
  return {
    generation: metadata.generation ?? 0,
    observedGeneration: status?.observedGeneration ?? 0,
    paused: false,
    partition: 0,
    progressedAt: null,
    manager: managerOf(kind, metadata),
    ...particularsOf(kind, object),
  };
}

function particularsOf(kind: Exclude<WorkloadKind, 'Pod'>, object: RawWorkload): Particulars {
  switch (kind) {
    case 'Deployment': {
      const { spec, status }: Raw<V1Deployment> = object;
      return {
        total: status?.replicas ?? 0,
        available: status?.availableReplicas ?? 0,
        strategy: strategyOf(spec?.strategy?.type),
        paused: spec?.paused ?? false,
        progressedAt: timeOf(status?.conditions?.find(({ type }) => type === 'Progressing')?.lastUpdateTime),
      };
    }
    case 'DaemonSet': {
      const { spec, status } = object as Raw<V1DaemonSet>;
      return {
        total: status?.currentNumberScheduled ?? 0,
        available: status?.numberAvailable ?? 0,
        strategy: strategyOf(spec?.updateStrategy?.type),
      };
    }
    case 'StatefulSet': {
      const { spec, status } = object as Raw<V1StatefulSet>;
      return {
        total: status?.replicas ?? 0,
        available: status?.availableReplicas ?? 0,
        strategy: strategyOf(spec?.updateStrategy?.type),
        partition: spec?.updateStrategy?.rollingUpdate?.partition ?? 0,
      };
    }
  }
}

function strategyOf(type: string | undefined): RolloutFact['strategy'] {
  return type === 'Recreate' || type === 'OnDelete' ? type : 'RollingUpdate';
}
