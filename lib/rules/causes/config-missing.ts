import { containerLabel, describe } from '../kit/commands';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import type { CauseRule, Diagnosis } from '../rule';
import { provideConfig } from '../kit/provide';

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
    const object = kind?.toLowerCase() === 'secret' ? 'Secret' : 'ConfigMap';
    const what = `${object} ${name}`;
    return {
      summary: `${containerLabel(attempt)} lacks configuration for its environment: ${said || blocker.main.reason}`,
      subject: name ? `${what}${key ? `, key ${key}` : ''}` : attempt.container?.name || null,
      confidence: name ? 'certain' : 'likely',
      evidence: blocker.evidence,
      nextSteps: name
        ? [
            provideConfig(attempt, object, name, key ?? null),
            'The kubelet tries again by itself. If it can run without the value, mark the reference optional.',
          ]
        : [describe(attempt, 'Check each Secret and ConfigMap that its environment refers to:')],
    };
  },
};
