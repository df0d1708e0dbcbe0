import { cacheSyncTimeout } from './causes/cache-sync-timeout';
import { checkFailing } from './causes/check-failing';
import { crdMissing } from './causes/crd-missing';
import { oomKilled } from './causes/oom-killed';
import { panic } from './causes/panic';
import { probeKilled } from './causes/probe-killed';
import { queueFull } from './causes/queue-full';
import { rbacDenied } from './causes/rbac-denied';
import { startupHang } from './causes/startup-hang';
import { unknownCause } from './causes/unknown';
import type { CauseRule, WarningRule } from './rule';
import { idleAfterSync } from './warnings/idle-after-sync';
import { lostWrite } from './warnings/lost-write';
import { nearDeadline } from './warnings/near-deadline';
import { noLeader } from './warnings/no-leader';
import { queueNearLimit } from './warnings/queue-near-limit';
import { readyBeforeSynced } from './warnings/ready-before-synced';
import { startupRace } from './warnings/startup-race';

/** Within one hook, the first rule that answers wins. */
export const causeRules: CauseRule[] = [
  oomKilled,
  rbacDenied,
  crdMissing,
  panic,
  queueFull,
  cacheSyncTimeout,
  startupHang,
  probeKilled,
  checkFailing,
  unknownCause,
];

/** Most pressing first. */
export const warningRules: WarningRule[] = [
  queueNearLimit,
  nearDeadline,
  noLeader,
  readyBeforeSynced,
  startupRace,
  lostWrite,
  idleAfterSync,
];
