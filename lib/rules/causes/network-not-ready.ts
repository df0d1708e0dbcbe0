import { abridge } from '../../text/format';
import { podsOnNode, step } from '../kit/commands';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import type { CauseRule, Diagnosis } from '../rule';

const ofNetwork = /network|\bcni\b|plugin type=|IP address|\bipam\b/i;
const vague = /^$|name \S{1,400} is reserved|code = DeadlineExceeded desc = context deadline exceeded$/;
const noAddresses =
  /no (?:available )?IP(?: addresse)?s|assign an IP|range is full|(?:pool|addresses).{0,40}exhausted/i;
const preamble =
  /^\[?(?:Failed (?:to )?create pod sandbox|network is not ready|failed to (?:set ?up|create pod) (?:network for )?(?:network )?sandbox (?:container )?\S{1,400}(?: network for pod \S{1,320})?|networkPlugin \w{1,20} failed to set up pod \S{1,320} network|error adding pod \S{1,320} to CNI network \S{1,80}|plugin type=\S{1,80}(?: name=\S{1,80})? failed \(add\)): /i;

export const networkNotReady: CauseRule = {
  id: 'network-not-ready',
  label: 'Pod network not ready',
  meaning: 'The node cannot give the pod a network.',
  signs:
    '`NetworkNotReady`, or a sandbox that cannot be set up. It is only likely when the message does not mention the network.',
  fix: 'Check the network plugin’s pod on that node, and that it has addresses left.',
  traits: {
    mayClearWithinMs: Infinity,
    hitsAnyRevision: true,
    shared: 'get no pod network: check the network plugin first',
  },
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'network-not-ready', vague);
    if (!blocker) return null;
    const { message } = blocker.main;
    const plugin =
      [...message.matchAll(/(?:plugin type=|find plugin )\\?"([^"\\]{1,80})/g)].at(-1)?.[1] ??
      /CNI network "([^"]{1,80})"/.exec(message)?.[1];
    let why = message;
    for (let layer = 0; layer < 6; layer++) why = unwrapped(why).replace(preamble, '');
    const isNetwork = ofNetwork.test(message);
    const lead = plugin
      ? `Network plugin ${plugin} cannot set up the pod`
      : `The pod’s ${isNetwork ? 'network' : 'sandbox'} cannot be set up`;
    return {
      summary: `${lead}: ${abridge(why, 238 - lead.length)}`,
      subject: plugin ?? (isNetwork ? 'CNI plugin' : 'pod sandbox'),
      confidence: isNetwork ? 'certain' : 'likely',
      evidence: blocker.evidence,
      nextSteps: [
        noAddresses.test(message) &&
          'The node has no pod address left. Widen its range or subnet, or release leaked addresses.',
        isNetwork
          ? step(
              'The fault is outside this pod. Find the network agent on its node, and read its log:',
              podsOnNode(attempt),
            )
          : 'Read the log of the container runtime on the pod’s node.',
      ],
    };
  },
};
