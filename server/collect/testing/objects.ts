import type {
  V1Container,
  V1ContainerStatus,
  V1Deployment,
  V1ObjectMeta,
  V1Pod,
} from '@kubernetes/client-node';
import type { Raw } from '../../../lib/kube/raw';

export const NAMESPACE = 'db';
export const KEY = 'db/Deployment/operator';
export const POD_NAME = 'operator-5d8f7-x2x9z';
export const NOW = Date.parse('2026-03-01T12:00:00Z');

const LABELS = { app: 'operator' };

/** A time as the API writes it, this many seconds after `NOW`. */
export function at(seconds: number): string {
  return new Date(NOW + seconds * 1000).toISOString();
}

export function named(name: string, rest: Raw<V1ObjectMeta> = {}): Raw<V1ObjectMeta> {
  return { namespace: NAMESPACE, name, uid: `uid-${name}`, ...rest };
}

export function operatorDeployment(
  args = ['--leader-elect'],
  metadata = named('operator'),
): Raw<V1Deployment> {
  const spec = { serviceAccountName: 'operator', containers: [{ name: 'manager', args }] };
  return {
    metadata,
    spec: { selector: { matchLabels: LABELS }, template: { metadata: { labels: LABELS }, spec } },
  };
}

export function running(id: string, startedAt: number): Partial<Raw<V1ContainerStatus>> {
  return { containerID: id, state: { running: { startedAt: at(startedAt) } } };
}

export function crashed(id: string, startedAt: number, finishedAt: number): Partial<Raw<V1ContainerStatus>> {
  const terminated = { containerID: id, exitCode: 1, startedAt: at(startedAt), finishedAt: at(finishedAt) };
  return { lastState: { terminated } };
}

export function operatorPod(
  status: Partial<Raw<V1ContainerStatus>> = {},
  container: Partial<Raw<V1Container>> = {},
  name = POD_NAME,
): Raw<V1Pod> {
  const owner = {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    name: 'operator-5d8f7',
    uid: 'rs',
    controller: true,
  };
  return {
    metadata: named(name, { labels: { ...LABELS, 'pod-template-hash': '5d8f7' }, ownerReferences: [owner] }),
    spec: { nodeName: 'node-1', containers: [{ name: 'manager', ...container }] },
    status: {
      containerStatuses: [
        { name: 'manager', image: '', imageID: '', ready: false, restartCount: 0, ...status },
      ],
    },
  };
}
