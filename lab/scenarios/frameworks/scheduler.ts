import type { V1ClusterRole } from '@kubernetes/client-node';
import type { Lab } from '../../cluster/lab';
import { binding, grant } from '../builders/access';
import type { Identity, Scenario } from '../builders/scenario';
import { kubeScheduler } from '../kube-scheduler';
import { idlePod } from './idle-pods';
import { untilListed, untilLogged, untilReady, type States } from './state';

const ROLE = 'system:kube-scheduler';
const BATCH = 3;

function scheduler(namespace: string, roles?: string[]): Scenario {
  return kubeScheduler({ namespace, name: 'placer', schedulerName: namespace, roles });
}

function submitPods(lab: Lab, { namespace }: Identity, batch: string): Promise<void> {
  const { metadata, spec } = idlePod(namespace);
  return lab.apply(
    Array.from({ length: BATCH }, (_, index) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...metadata, namespace, name: `${batch}-${index}` },
      spec,
    })),
  );
}

async function untilScheduling(lab: Lab, scenario: Scenario): Promise<void> {
  await submitPods(lab, scenario, 'early');
  await untilReady(lab, scenario);
  await untilListed(lab, scenario, ['pods', '-l', 'app=idle', '--field-selector=spec.nodeName!='], BATCH);
}

/** Every scheduler shares the built-in role, so this one gets a lesser copy in its place. */
async function forbidBinding(lab: Lab, identity: Identity): Promise<void> {
  const { rules = [] } = JSON.parse(
    await lab.kubectl(['get', 'clusterrole', ROLE, '-o', 'json']),
  ) as V1ClusterRole;
  const lesser = rules.filter(({ resources }) => !resources?.includes('pods/binding'));
  await lab.apply(grant(identity, 'lesser', lesser));
  await lab.remove([binding(identity, ROLE)]);
}

/** The real kube-scheduler as a second scheduler, with pods that ask for it. */
export function schedulerStates(): States {
  const sound = scheduler('scheduler-sound');
  const atStart = scheduler('scheduler-start', [ROLE]);
  const whileReady = scheduler('scheduler-ready');
  return {
    sound: { ...sound, truth: 'nothing is wrong', bringAbout: (lab) => untilScheduling(lab, sound) },
    brokenAtStart: {
      ...atStart,
      truth:
        'it is not bound to system:volume-scheduler, so it may not list storageclasses and never schedules',
      bringAbout: (lab) => untilLogged(lab, atStart, /storageclasses.* is forbidden/),
    },
    brokenWhileReady: {
      ...whileReady,
      truth: 'create on pods/binding is taken away while it runs, so new pods stay Pending',
      async bringAbout(lab): Promise<void> {
        await untilScheduling(lab, whileReady);
        await forbidBinding(lab, whileReady);
        await submitPods(lab, whileReady, 'late');
        await untilLogged(lab, whileReady, /pods\/binding/);
      },
      async remove(lab): Promise<void> {
        await lab.remove(grant(whileReady, 'lesser', []));
        await whileReady.remove(lab);
      },
    },
  };
}
