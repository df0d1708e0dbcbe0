import { containerLabel, describe, kubectl, step } from '../kit/commands';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import type { CauseRule, Diagnosis } from '../rule';

const missingKey =
  /couldn't find key (?<key>\S{1,253}) in (?<kind>Secret|ConfigMap) (?:[^\s/]{1,63}\/)?(?<name>\S{1,253})/i;
const missingObject = /(?<kind>secret|configmap)s? "(?<name>[^"]{1,253})" not found/i;

export const configMissing: CauseRule = {
  id: 'config-missing',
  label: 'Config missing',
  meaning:
    'A container’s environment refers to a ConfigMap, a Secret or a key that does not exist. For a volume, that is [mount-failed](#mount-failed).',
  signs: 'The kubelet names the missing object or key, as in `CreateContainerConfigError`.',
  fix: 'Create it in the pod’s namespace, correct the reference, or mark it `optional`.',
  traits: { mayClearWithinMs: 90_000 },
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'config-missing', /failed to sync \w{1,9} cache/);
    if (!blocker) return null;
    const said = unwrapped(blocker.main.message);
    const { key, kind, name } = (missingKey.exec(said) ?? missingObject.exec(said))?.groups ?? {};
    const resource = kind?.toLowerCase() ?? '';
    const what = `${resource === 'secret' ? 'Secret' : 'ConfigMap'} ${name}`;
    const fix = key
      ? step(
          `Add the key ${key} to ${what}, or correct the reference. See the keys that it has:`,
          kubectl(attempt, 'describe', resource, name ?? ''),
        )
      : step(
          `Create ${what} in the pod’s namespace, or correct the reference. See those that exist:`,
          kubectl(attempt, 'get', `${resource}s`),
        );
    return {
      summary: `${containerLabel(attempt)} lacks configuration for its environment: ${said || blocker.main.reason}`,
      subject: name ? `${what}${key ? `, key ${key}` : ''}` : attempt.container?.name || null,
      confidence: name ? 'certain' : 'likely',
      evidence: blocker.evidence,
      nextSteps: name
        ? [
            fix,
            'The kubelet tries again by itself. If it can run without the value, mark the reference optional.',
          ]
        : [describe(attempt, 'Check each Secret and ConfigMap that its environment refers to:')],
    };
  },
};
