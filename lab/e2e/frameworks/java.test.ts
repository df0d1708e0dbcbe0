import { javaStates } from '../../scenarios/frameworks/java';
import { BAD_NOTICE } from '../../scenarios/frameworks/notices';
import { failing, healthy, healthyExceptFor, testCases } from './cases';

const java = javaStates();

testCases([
  { state: java.sound, reads: healthy },
  { state: java.brokenAtStart, reads: failing('rbac-denied', /notices/) },
  { state: java.brokenWhileReady, reads: failing('rbac-denied', /configmaps/) },
  { state: java.oneBadObject, reads: healthyExceptFor(BAD_NOTICE) },
]);
