import type { Lab } from '../../cluster/lab';
import { allow, grant } from '../builders/access';
import type { Identity, Manifest, Scenario } from '../builders/scenario';
import { kubeControllerManager } from '../kube-controller-manager';
import { idlePod } from './idle-pods';
import { untilListed, untilLogged, untilReady, type States } from './state';

const name = 'housekeeper';

function replicationControllers({ namespace }: Identity, replicas: number): Manifest[] {
  const { metadata, spec } = idlePod();
  return ['front', 'middle', 'back'].map((tier) => ({
    apiVersion: 'v1',
    kind: 'ReplicationController',
    metadata: { namespace, name: tier },
    spec: { replicas, template: { metadata: { ...metadata, labels: { app: 'idle', tier } }, spec } },
  }));
}

function replicationAccess(identity: Identity, podVerbs: string[]): Manifest[] {
  return grant(identity, 'replication', [
    allow('', ['replicationcontrollers'], ['get']),
    allow('', ['replicationcontrollers/status'], ['update']),
    allow('', ['pods'], podVerbs),
  ]);
}

async function untilLeading(lab: Lab, scenario: Scenario): Promise<void> {
  await untilReady(lab, scenario);
  await untilLogged(lab, scenario, /Caches are synced/);
}

/** The real kube-controller-manager. Only the copy that breaks while Ready runs the replication controller. */
export function controllerManagerStates(readyNamespace: string = 'manager-ready'): States {
  const sound = kubeControllerManager({ namespace: 'manager-sound', name });
  const atStart = kubeControllerManager({
    namespace: 'manager-start',
    name,
    flags: ['--pod-eviction-timeout=5m'],
  });
  const whileReady = kubeControllerManager({
    namespace: readyNamespace,
    name,
    // The second makes its loops act as the pod's account, whose rights are ours to change.
    flags: ['--controllers=replicationcontroller-controller', '--use-service-account-credentials=false'],
  });
  return {
    sound: { ...sound, truth: 'nothing is wrong', bringAbout: (lab) => untilLeading(lab, sound) },
    brokenAtStart: {
      ...atStart,
      truth: 'the flag --pod-eviction-timeout, which an earlier release had, is still in the manifest',
      bringAbout: (lab) => untilLogged(lab, atStart, /unknown flag/),
    },
    brokenWhileReady: {
      ...whileReady,
      truth:
        'create on pods is taken away while it runs: the replication loop fails, and its two other loops are fine',
      async bringAbout(lab): Promise<void> {
        await lab.apply([
          ...replicationAccess(whileReady, ['create', 'delete']),
          ...replicationControllers(whileReady, 1),
        ]);
        await untilLeading(lab, whileReady);
        await untilListed(lab, whileReady, ['pods', '-l', 'app=idle'], 3);
        await lab.apply(replicationAccess(whileReady, ['delete']));
        await lab.apply(replicationControllers(whileReady, 2));
        await untilLogged(lab, whileReady, /pods is forbidden/);
      },
      async remove(lab): Promise<void> {
        await lab.remove(replicationAccess(whileReady, []));
        await whileReady.remove(lab);
      },
    },
  };
}
