import type { V1DaemonSet } from '@kubernetes/client-node';
import type { Raw } from '../raw';
import { generated, type WorkloadKind } from './kind';

export const daemonSet: WorkloadKind = {
  kind: 'DaemonSet',
  api: '/apis/apps/v1',
  resource: 'daemonsets',
  shortName: 'ds',
  podName: new RegExp(`^(.+)-${generated}{5}$`),
  revisions: 'controllerrevisions',
  revisionLabel: 'controller-revision-hash',
  readStatus: ({ spec, status }: Raw<V1DaemonSet>) => ({
    desired: status?.desiredNumberScheduled ?? 0,
    ready: status?.numberReady ?? 0,
    updated: status?.updatedNumberScheduled ?? 0,
    total: status?.currentNumberScheduled ?? 0,
    available: status?.numberAvailable ?? 0,
    strategy: spec?.updateStrategy?.type,
  }),
  isComplete: ({ desired, updated }, { available }) => updated >= desired && available >= desired,
  leavesOldPods: true,
};
