import type { V1Container } from '@kubernetes/client-node';
import type { Lab } from '../../cluster/lab';
import { customResourceDefinition } from '../builders/custom-resources';
import type { Identity, Manifest, Scenario } from '../builders/scenario';
import { deployment } from '../builders/workload';
import { untilListed, untilLogged, untilReady, type State, type States } from './state';

// The kopf, Knative and Java operators all serve a kind named Notice.

export interface OperatorStates extends States {
  oneBadObject: State;
}

export const NOTICE_NAMES = ['canteen', 'fire-drill', 'holidays', 'parking'];
export const BAD_NOTICE = 'lost-keys';
const BAD_NOTICE_TRUTH = `the Notice ${BAD_NOTICE} has "a few" for spec.days and fails for ever; the others succeed`;

/** The definition and the objects. */
export function notices(group: string, namespace: string, withBadOne: boolean = false): Manifest[] {
  const notice = (name: string, days: string): Manifest => ({
    apiVersion: `${group}/v1`,
    kind: 'Notice',
    metadata: { namespace, name },
    spec: { text: `About ${name}`, days },
  });
  return [
    customResourceDefinition(group, 'Notice'),
    ...NOTICE_NAMES.map((name) => notice(name, '7')),
    ...(withBadOne ? [notice(BAD_NOTICE, 'a few')] : []),
  ];
}

/** The image's name is the program's. The workload's name gives away no framework. */
export function noticeOperator(identity: Identity, container: Omit<V1Container, 'name'>): Manifest {
  return deployment({
    ...identity,
    serviceAccountName: identity.name,
    labels: { app: identity.name },
    containers: [{ name: 'main', ...container }],
  });
}

/** Waits until the operator is Ready, and each good Notice has its ConfigMap. */
export async function untilPublished(lab: Lab, scenario: Scenario): Promise<void> {
  await untilReady(lab, scenario);
  await untilListed(lab, scenario, ['configmaps', ...NOTICE_NAMES], NOTICE_NAMES.length);
}

/** `untilHandled` waits for the work on the good notices. */
export function withBadNotice(
  scenario: Scenario,
  untilHandled: (lab: Lab, scenario: Scenario) => Promise<unknown> = untilPublished,
): State {
  return {
    ...scenario,
    truth: BAD_NOTICE_TRUTH,
    async bringAbout(lab): Promise<void> {
      await untilHandled(lab, scenario);
      await untilLogged(lab, scenario, /a few/);
    },
  };
}
