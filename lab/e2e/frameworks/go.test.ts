import { controllerManagerStates } from '../../scenarios/frameworks/controller-manager';
import { knativeStates } from '../../scenarios/frameworks/knative';
import { BAD_NOTICE } from '../../scenarios/frameworks/notices';
import { schedulerStates } from '../../scenarios/frameworks/scheduler';
import { traefikStates } from '../../scenarios/frameworks/traefik';
import { degraded, failing, healthy, healthyExceptFor, testCases } from './cases';

const manager = controllerManagerStates();
const scheduler = schedulerStates();
const traefik = traefikStates();
const knative = knativeStates();

testCases([
  { state: manager.sound, reads: healthy },
  { state: manager.brokenAtStart, reads: failing('bad-config', /pod-eviction-timeout/) },
  // Its errors name no loop, so the part is known by its kind.
  { state: manager.brokenWhileReady, reads: degraded(/^pods$/) },

  { state: scheduler.sound, reads: healthy },
  { state: scheduler.brokenAtStart, reads: failing('rbac-denied', /storageclasses/) },
  { state: scheduler.brokenWhileReady, reads: failing('rbac-denied', /pods\/binding/) },

  { state: traefik.sound, reads: healthy },
  { state: traefik.brokenAtStart, reads: failing('bad-config', /ingressclassname/) },
  { state: traefik.brokenWhileReady, reads: failing('rbac-denied', /secrets/) },

  { state: knative.sound, reads: healthy },
  { state: knative.brokenAtStart, reads: failing('crd-missing', /notices/i) },
  { state: knative.brokenWhileReady, reads: failing('rbac-denied', /configmaps/) },
  { state: knative.oneBadObject, reads: healthyExceptFor(BAD_NOTICE) },
]);
