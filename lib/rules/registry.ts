import { cacheSyncTimeout } from './causes/cache-sync-timeout';
import { checkFailing } from './causes/check-failing';
import { crdMissing } from './causes/crd-missing';
import { oomKilled } from './causes/oom-killed';
import { panic } from './causes/panic';
import { probeKilled } from './causes/probe-killed';
import { rbacDenied } from './causes/rbac-denied';
import { unknownCause } from './causes/unknown';
import type { CauseRule, WarningRule } from './rule';
import { queueNearLimit } from './warnings/queue-near-limit';

/** Within one hook, the first rule that answers wins. */
export const causeRules: CauseRule[] = [
  oomKilled,
  rbacDenied,
  crdMissing,
  panic,
  cacheSyncTimeout,
  probeKilled,
  checkFailing,
  unknownCause,
];

/** Most pressing first. */
export const warningRules: WarningRule[] = [queueNearLimit];
