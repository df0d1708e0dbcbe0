import type { V1Deployment } from '@kubernetes/client-node';
import { millisecondsOf, timeOf, type Raw } from '../raw';
import { generated, type WorkloadKind } from './kind';

export const deployment: WorkloadKind = {
  kind: 'Deployment',
  api: '/apis/apps/v1',
  resource: 'deployments',
  shortName: 'deploy',
  podName: new RegExp(`^(.+)-${generated}{1,10}-${generated}{5}$`),
  revisions: 'replicasets',
  revisionLabel: 'pod-template-hash',
  revisionAnnotation: 'deployment.kubernetes.io/revision',
  readStatus: ({ spec, status }: Raw<V1Deployment>) => ({
    desired: spec?.replicas ?? 1,
    ready: status?.readyReplicas ?? 0,
    updated: status?.updatedReplicas ?? 0,
    total: status?.replicas ?? 0,
    available: status?.availableReplicas ?? 0,
    strategy: spec?.strategy?.type,
    progressDeadlineMs: millisecondsOf(spec?.progressDeadlineSeconds),
    rollout: {
      paused: spec?.paused ?? false,
      progressedAt: timeOf(status?.conditions?.find(({ type }) => type === 'Progressing')?.lastUpdateTime),
    },
  }),
  isComplete: ({ desired, updated }, { total, available }) =>
    updated >= desired && total <= updated && available >= updated,
};
