import { apiDiscoveryFailed } from './causes/api-discovery-failed';
import { apiserverUnreachable } from './causes/apiserver-unreachable';
import { badConfig } from './causes/bad-config';
import { cacheSyncTimeout } from './causes/cache-sync-timeout';
import { checkFailing } from './causes/check-failing';
import { configMissing } from './causes/config-missing';
import { crdMissing } from './causes/crd-missing';
import { credentialsRejected } from './causes/credentials-rejected';
import { dependencyUnreachable } from './causes/dependency-unreachable';
import { execFailed } from './causes/exec-failed';
import { exitedCleanly } from './causes/exited-cleanly';
import { imagePull } from './causes/image-pull';
import { leaderElectionLost } from './causes/leader-election-lost';
import { mountFailed } from './causes/mount-failed';
import { networkNotReady } from './causes/network-not-ready';
import { nodeUnsupported } from './causes/node-unsupported';
import { oomKilled } from './causes/oom-killed';
import { panic } from './causes/panic';
import { permissionDenied } from './causes/permission-denied';
import { podRejected } from './causes/pod-rejected';
import { portInUse } from './causes/port-in-use';
import { probeKilled } from './causes/probe-killed';
import { queueFull } from './causes/queue-full';
import { rbacDenied } from './causes/rbac-denied';
import { reconcilesFailing } from './causes/reconciles-failing';
import { resourceExhausted } from './causes/resource-exhausted';
import { startupHang } from './causes/startup-hang';
import { tlsCert } from './causes/tls-cert';
import { unknownCause } from './causes/unknown';
import { unschedulable } from './causes/unschedulable';
import type { CauseRule, WarningRule } from './rule';
import { degraded } from './warnings/degraded';
import { idleAfterSync } from './warnings/idle-after-sync';
import { lostWrite } from './warnings/lost-write';
import { nearDeadline } from './warnings/near-deadline';
import { noLeader } from './warnings/no-leader';
import { queueNearLimit } from './warnings/queue-near-limit';
import { readyBeforeSynced } from './warnings/ready-before-synced';
import { slowerThanBefore } from './warnings/slower-than-before';
import { startupRace } from './warnings/startup-race';

/** Within one hook, the first rule that answers wins. */
export const causeRules: CauseRule[] = [
  oomKilled,
  imagePull,
  configMissing,
  mountFailed,
  networkNotReady,
  unschedulable,
  podRejected,
  execFailed,
  // Errors wrap their roots, so the narrower wording comes first: a TLS failure before the connection
  // that it broke, a connection before the login that needed it, and anything before a bad setting.
  rbacDenied,
  portInUse,
  resourceExhausted,
  crdMissing,
  apiDiscoveryFailed,
  tlsCert,
  leaderElectionLost,
  apiserverUnreachable,
  dependencyUnreachable,
  credentialsRejected,
  nodeUnsupported,
  permissionDenied,
  badConfig,
  panic,
  queueFull,
  cacheSyncTimeout,
  startupHang,
  probeKilled,
  checkFailing,
  reconcilesFailing,
  exitedCleanly,
  unknownCause,
];

/** Most pressing first. */
export const warningRules: WarningRule[] = [
  degraded,
  queueNearLimit,
  nearDeadline,
  noLeader,
  readyBeforeSynced,
  startupRace,
  lostWrite,
  idleAfterSync,
  slowerThanBefore,
];
