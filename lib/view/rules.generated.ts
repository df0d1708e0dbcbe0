// `npm run build` writes this from lib/rules/registry.ts. Edit the rules instead.
import type { Traits } from './traits';

export const causeLabels = {
  'oom-killed': 'Out of memory',
  'image-pull': 'Image not pulled',
  'config-missing': 'Config missing',
  'mount-failed': 'Mount failed',
  'network-not-ready': 'Pod network not ready',
  unschedulable: 'Unschedulable',
  'pod-rejected': 'Pod rejected',
  'exec-failed': 'Cannot execute',
  'rbac-denied': 'Permission missing',
  'port-in-use': 'Port in use',
  'resource-exhausted': 'Resource exhausted',
  'crd-missing': 'Kind not served',
  'api-discovery-failed': 'API discovery failed',
  'tls-cert': 'Certificate problem',
  'leader-election-lost': 'Lease lost',
  'apiserver-unreachable': 'API server unreachable',
  'dependency-unreachable': 'Dependency unreachable',
  'credentials-rejected': 'Credentials rejected',
  'node-unsupported': 'Node unsupported',
  'permission-denied': 'Denied by the OS',
  'bad-config': 'Bad configuration',
  panic: 'Panic',
  'queue-full': 'Queue full',
  'cache-sync-timeout': 'Cache sync timeout',
  'startup-hang': 'Hung',
  'probe-killed': 'Killed by probe',
  'check-failing': 'Check failing',
  'reconciles-failing': 'Reconciles failing',
  'exited-cleanly': 'Exited cleanly',
  unknown: 'Cause unknown'
} as const;

export const warningLabels = {
  degraded: 'Partly working',
  'queue-near-limit': 'Queue near its limit',
  'near-deadline': 'Near a deadline',
  'no-leader': 'No working leader',
  'ready-before-synced': 'Ready before synced',
  'startup-race': 'Startup race',
  'lost-write': 'Write lost',
  'idle-after-sync': 'Idle while work waited',
  'slower-than-before': 'Slower than before'
} as const;

export const traits: Record<string, Traits> = {
  'image-pull': { mayClearWithinMs: 60000, shared: 'cannot pull their images from HOST' },
  'config-missing': { mayClearWithinMs: 90000 },
  'mount-failed': { mayClearWithinMs: 90000 },
  'network-not-ready': {
    mayClearWithinMs: Infinity,
    hitsAnyRevision: true,
    shared: 'get no pod network: check the network plugin first'
  },
  unschedulable: { mayClearWithinMs: Infinity },
  'rbac-denied': { mayClearWithinMs: 90000 },
  'port-in-use': { mayClearWithinMs: 90000 },
  'crd-missing': { mayClearWithinMs: 90000, shared: 'need SUBJECT, which the cluster does not serve' },
  'api-discovery-failed': { mayClearWithinMs: 90000, hitsAnyRevision: true, shared: 'cannot reach SUBJECT' },
  'tls-cert': { mayClearWithinMs: 90000 },
  'leader-election-lost': {
    mayClearWithinMs: 90000,
    hitsAnyRevision: true,
    shared: 'lost the API server or their leases: check the control plane first'
  },
  'apiserver-unreachable': {
    mayClearWithinMs: 90000,
    hitsAnyRevision: true,
    shared: 'lost the API server or their leases: check the control plane first'
  },
  'dependency-unreachable': { mayClearWithinMs: 90000, shared: 'cannot reach SUBJECT' },
  'credentials-rejected': { mayClearWithinMs: 90000 },
  'queue-full': { isHang: true, isAboutQueue: true, saysItsWarnings: true },
  'startup-hang': { isHang: true },
  'queue-near-limit': { isAboutQueue: true },
  'near-deadline': { isAboutStart: true },
  'ready-before-synced': { isAboutStart: true },
  'startup-race': { isAboutStart: true },
  'lost-write': { isAboutStart: true },
  'idle-after-sync': { isAboutStart: true }
};
