import type { V1StatefulSet } from '@kubernetes/client-node';
import type { Raw } from '../raw';
import type { WorkloadKind } from './kind';

export const statefulSet: WorkloadKind = {
  kind: 'StatefulSet',
  api: '/apis/apps/v1',
  resource: 'statefulsets',
  shortName: 'sts',
  podName: /^(.+)-\d+$/,
  revisions: 'controllerrevisions',
  revisionLabel: 'controller-revision-hash',
  isLabelledByName: true,
  readStatus: ({ spec, status }: Raw<V1StatefulSet>) => ({
    desired: spec?.replicas ?? 1,
    ready: status?.readyReplicas ?? 0,
    updated: status?.updatedReplicas ?? 0,
    total: status?.replicas ?? 0,
    available: status?.availableReplicas ?? 0,
    strategy: spec?.updateStrategy?.type,
    rollout: { partition: spec?.updateStrategy?.rollingUpdate?.partition ?? 0 },
  }),
  isComplete: ({ desired, ready, updated }, { partition }) =>
    ready >= desired && updated >= desired - partition,
  keepsBrokenPods: true,
};
