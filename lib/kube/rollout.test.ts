import type { V1ObjectMeta, V1PodSpec } from '@kubernetes/client-node';
import { expect, test } from 'vitest';
import { managerOf } from './manager';
import type { Raw } from './raw';
import { templateFields } from './template';
import { failClosedWebhooks, serviceSelects } from './webhook';

const helm = { 'meta.helm.sh/release-name': 'db', 'meta.helm.sh/release-namespace': 'charts' };
const tracked = (id: string) => ({ ...helm, 'argocd.argoproj.io/tracking-id': id });
const flux = { 'helm.toolkit.fluxcd.io/name': 'db', 'helm.toolkit.fluxcd.io/namespace': 'flux' };
const csv = { apiVersion: 'v1alpha1', kind: 'ClusterServiceVersion', name: 'db.v2', uid: '1' };

test.each<[Raw<V1ObjectMeta>, object | null]>([
  [{ labels: { 'app.kubernetes.io/instance': 'db', 'app.kubernetes.io/managed-by': 'Helm' } }, null],
  [{ annotations: { 'meta.helm.sh/release-name': '--force' } }, null],
  [{ annotations: helm }, { tool: 'helm', release: 'db', namespace: 'charts' }],
  [
    { annotations: tracked('team_db:apps/Deployment:db/operator') },
    { tool: 'argocd', application: 'team/db' },
  ],
  [
    { annotations: tracked('db:example.com/Database:db/main') },
    { tool: 'helm', release: 'db', namespace: 'charts' },
  ],
  [
    { labels: { 'app.kubernetes.io/instance': 'db' }, managedFields: [{ manager: 'argocd-controller' }] },
    { tool: 'argocd', application: 'db' },
  ],
  [{ labels: { 'argocd.argoproj.io/instance': 'db' } }, { tool: 'argocd', application: 'db' }],
  [
    { annotations: helm, labels: flux },
    { tool: 'flux', kind: 'HelmRelease', name: 'db', namespace: 'flux' },
  ],
  [
    { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } },
    { tool: 'flux', kind: 'Kustomization', name: 'apps', namespace: 'db' },
  ],
  [
    { labels: flux, ownerReferences: [csv] },
    { tool: 'olm', clusterServiceVersion: 'db.v2' },
  ],
])('%j is managed by %j', (metadata, manager) => {
  expect(managerOf('Deployment', { namespace: 'db', name: 'operator', ...metadata })).toEqual(manager);
});

test('a template is put in words, with a digest in place of whatever may be secret', () => {
  const spec: Raw<V1PodSpec> = {
    containers: [
      {
        name: 'c',
        image: 'db:2',
        command: ['/db'],
        args: ['--token', 'hunter2'],
        env: [
          { name: 'MODE', value: 'hunter2' },
          { name: 'KEY', valueFrom: { secretKeyRef: { name: 'keys', key: 'a' } } },
        ],
        envFrom: [{ configMapRef: { name: 'all', optional: true }, prefix: 'DB_' }],
        resources: { requests: { cpu: '1' }, limits: { memory: '1Gi' } },
        livenessProbe: { httpGet: { port: 80, httpHeaders: [{ name: 'X', value: 'hunter2' }] } },
      },
    ],
    volumes: [
      { name: 'tls', secret: { secretName: 'cert' } },
      { name: 'disk', csi: { driver: 'd', volumeAttributes: { a: 'hunter2' } } },
    ],
    nodeSelector: { b: '2', a: '1' },
    tolerations: [{ operator: 'Exists', effect: 'NoSchedule' }],
  };
  const fields = templateFields(spec, (text) => (text.includes('hunter2') ? ' #' : ''));
  expect(fields.map(({ what, value, digest = '' }) => `${what}: ${value}${digest}`)).toEqual([
    'image: db:2',
    'arguments: /db --token [redacted] #',
    'env MODE: set #',
    'env KEY: key a of Secret keys',
    'env from: ConfigMap all as DB_* (optional)',
    'cpu request: 1',
    'memory limit: 1Gi',
    'liveness probe: HTTP :80/, delay 0s, period 10s, timeout 1s, fails after 3 #',
    'service account: default',
    'volume tls: Secret cert',
    'volume disk: csi #',
    'node selector: a=1, b=2',
    'tolerations: every taint:NoSchedule',
  ]);
});

test('only webhooks that fail closed and have a Service count', () => {
  const webhook = {
    name: 'closed',
    admissionReviewVersions: [],
    sideEffects: 'None',
    clientConfig: { service: { namespace: 'db', name: 'hook' } },
    objectSelector: { matchLabels: { a: 'b' } },
    rules: [
      { operations: ['CREATE', 'UPDATE'], apiGroups: [''], resources: ['pods'] },
      { operations: ['*'], apiGroups: ['apps'], resources: ['*'] },
    ],
  };
  const webhooks = [
    webhook,
    { ...webhook, failurePolicy: 'Ignore' },
    { ...webhook, clientConfig: { url: 'https://hook.example' } },
  ];
  expect(
    failClosedWebhooks('MutatingWebhookConfiguration', { webhooks }).map(({ fact }) => fact),
  ).toMatchObject([
    {
      narrowed: true,
      writes: ['create and update of pods', 'create, update and delete of every resource in apps'],
    },
  ]);
  expect(serviceSelects({}, { a: 'b' })).toBe(false);
});

test('a changed annotation shows as a change, and its value is not kept', () => {
  const fieldOf = (checksum: string) =>
    templateFields({ containers: [] }, (text) => String(text.length), { 'checksum/config': checksum }).at(-1);
  expect(fieldOf('abc')).toMatchObject({ what: 'annotation checksum/config', value: 'set' });
  expect(fieldOf('abc')?.digest).not.toBe(fieldOf('abcd')?.digest);
});
