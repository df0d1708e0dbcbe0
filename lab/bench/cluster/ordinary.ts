// The objects of one ordinary application and one node, as their tools and controllers would leave them.
import { BULK_LABEL } from '../../cluster/layout';
import { allow, grant } from '../../scenarios/builders/access';
import type { Identity, Manifest } from '../../scenarios/builders/scenario';
import { httpProbe } from '../../scenarios/builders/workload';

export const PODS_PER_APPLICATION = 10;
export const CURRENT_HASH = '6d4cf56db6';
export const EARLIER_HASH = '7b9f8c5d44';

const labelsOf = (name: string): Record<string, string> => ({
  'app.kubernetes.io/name': name,
  'app.kubernetes.io/component': 'web',
  'app.kubernetes.io/part-of': 'storefront',
  [BULK_LABEL]: 'true',
});

function template(
  { name }: Identity,
  labels: Record<string, string> = {},
): { metadata: object; spec: object } {
  const container = {
    name: 'web',
    image: `registry.example/storefront/${name}:v2.14.3`,
    args: ['--listen=:8080', '--config=/etc/web/config.yaml'],
    env: ['DATABASE', 'CACHE', 'QUEUE', 'SEARCH', 'TRACING'].map((service) => ({
      name: `${service}_ADDRESS`,
      value: `${service.toLowerCase()}.storefront.svc.cluster.local:9000`,
    })),
    ports: [{ name: 'http', containerPort: 8080 }],
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    readinessProbe: httpProbe('/ready', 'http'),
    livenessProbe: httpProbe('/live', 'http'),
  };
  return {
    metadata: { labels: { ...labelsOf(name), ...labels }, annotations: { 'prometheus.io/scrape': 'true' } },
    spec: { serviceAccountName: name, containers: [container] },
  };
}

function ownedBy(kind: string, name: string, uid: string): object[] {
  return [{ apiVersion: 'apps/v1', kind, name, uid, controller: true, blockOwnerDeletion: true }];
}

function replicaCounts(replicas: number): object {
  return { observedGeneration: 1, replicas, readyReplicas: replicas, availableReplicas: replicas };
}

export function configurationAccess(application: Identity): Manifest[] {
  return grant(
    application,
    'config',
    [allow('', ['configmaps'], ['get', 'list', 'watch'])],
    application.namespace,
  );
}

export function deployment(application: Identity): Manifest {
  const labels = labelsOf(application.name);
  const now = new Date();
  const condition = (type: string, reason: string, message: string): object => ({
    type,
    status: 'True',
    reason,
    message,
    lastUpdateTime: now,
    lastTransitionTime: now,
  });
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { ...application, labels, annotations: { 'deployment.kubernetes.io/revision': '2' } },
    spec: {
      replicas: PODS_PER_APPLICATION,
      selector: { matchLabels: labels },
      template: template(application),
    },
    status: {
      ...replicaCounts(PODS_PER_APPLICATION),
      updatedReplicas: PODS_PER_APPLICATION,
      conditions: [
        condition('Available', 'MinimumReplicasAvailable', 'Deployment has minimum availability.'),
        condition(
          'Progressing',
          'NewReplicaSetAvailable',
          `ReplicaSet "${application.name}-${CURRENT_HASH}" has successfully progressed.`,
        ),
      ],
    },
  };
}

export function replicaSet(application: Identity, hash: string, deploymentUid: string): Manifest {
  const { namespace, name } = application;
  const labels = { ...labelsOf(name), 'pod-template-hash': hash };
  const replicas = hash === CURRENT_HASH ? PODS_PER_APPLICATION : 0;
  const annotations = { 'deployment.kubernetes.io/revision': hash === CURRENT_HASH ? '2' : '1' };
  return {
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: {
      namespace,
      name: `${name}-${hash}`,
      labels,
      annotations,
      ownerReferences: ownedBy('Deployment', name, deploymentUid) as never,
    },
    spec: { replicas, selector: { matchLabels: labels }, template: template(application, labels) },
    status: replicaCounts(replicas),
  };
}

export function pod(
  application: Identity,
  replica: number,
  nodeName: string,
  replicaSetUid: string,
): Manifest {
  const owner = `${application.name}-${CURRENT_HASH}`;
  const { metadata, spec } = template(application, { 'pod-template-hash': CURRENT_HASH });
  const image = `registry.example/storefront/${application.name}`;
  const now = new Date();
  const conditions = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      ...metadata,
      namespace: application.namespace,
      name: `${owner}-x7k2${'bcdfghjklm'[replica]}`,
      ownerReferences: ownedBy('ReplicaSet', owner, replicaSetUid) as never,
    },
    spec: { ...spec, nodeName },
    status: {
      phase: 'Running',
      startTime: now,
      hostIP: '10.244.128.1',
      podIP: `10.244.129.${replica + 1}`,
      conditions: conditions.map((type) => ({ type, status: 'True', lastTransitionTime: now })),
      containerStatuses: [
        {
          name: 'web',
          ready: true,
          started: true,
          restartCount: 0,
          state: { running: { startedAt: now } },
          image: `${image}:v2.14.3`,
          imageID: `${image}@sha256:${'5f1c09ab'.repeat(8)}`,
          containerID: `containerd://${'e3b7a2d4'.repeat(8)}`,
        },
      ],
    },
  };
}

export function startedEvent({ namespace, name }: Identity, uid: string): Manifest {
  const now = new Date();
  return {
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { namespace, name: `${name}.17f3a9c2d41b6e08` },
    involvedObject: {
      apiVersion: 'v1',
      kind: 'Pod',
      namespace,
      name,
      uid,
      fieldPath: 'spec.containers{web}',
    },
    type: 'Normal',
    reason: 'Started',
    message: 'Started container web',
    source: { component: 'kubelet' },
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  };
}

/** The node agent does not serve it. Most of a real Node's size is its list of images. */
export function node(name: string): Manifest {
  const images = Array.from({ length: 30 }, (_, index) => ({
    names: [
      `registry.example/base/image-${index}@sha256:${'5f1c09ab'.repeat(8)}`,
      `registry.example/base/image-${index}:v1`,
    ],
    sizeBytes: 80_000_000,
  }));
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { 'kubernetes.io/hostname': name, 'kubernetes.io/os': 'linux' } },
    status: {
      capacity: { cpu: '16', memory: '64Gi', pods: '110' },
      conditions: [{ type: 'Ready', status: 'True' }],
      images,
    },
  };
}

export function nodeLease(name: string): Manifest {
  return {
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    metadata: { namespace: 'kube-node-lease', name },
    spec: {
      holderIdentity: name,
      leaseDurationSeconds: 40,
      renewTime: new Date().toISOString().replace('Z', '000Z'),
    },
  };
}
