import { kopfStates } from '../../scenarios/frameworks/kopf';
import { BAD_NOTICE } from '../../scenarios/frameworks/notices';
import { failing, healthy, healthyExceptFor, testCases } from './cases';

const kopf = kopfStates();

testCases([
  { state: kopf.sound, reads: healthy },
  { state: kopf.brokenAtStart, reads: failing('crd-missing', /notices/i) },
  { state: kopf.brokenWhileReady, reads: failing('dependency-unreachable', /10\.244\.[\d.]+:8080/) },
  { state: kopf.oneBadObject, reads: healthyExceptFor(BAD_NOTICE) },
]);
