/** The steps for an object that a pod refers to, and that is not there. */
import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { kubectl, step } from './commands';

export function provideConfig(
  attempt: Attempt,
  kind: 'Secret' | 'ConfigMap',
  name: string,
  key: string | null,
): NextStep {
  const resource = kind.toLowerCase();
  return key
    ? step(
        `Add the key ${key} to ${kind} ${name}, or correct the reference. See the keys that it has:`,
        kubectl(attempt, 'describe', resource, name),
      )
    : step(
        `Create ${kind} ${name} in the pod’s namespace, or correct the reference. See those that exist:`,
        kubectl(attempt, 'get', `${resource}s`),
      );
}

export function provideAccount(attempt: Attempt, name: string): NextStep {
  return step(
    'Correct serviceAccountName, or create the account and bind its roles:',
    kubectl(attempt, 'create', 'serviceaccount', name),
  );
}
