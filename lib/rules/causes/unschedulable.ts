import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { describe, kubectl, step } from '../kit/commands';
import { blockerOf } from '../kit/obstacles';
import type { CauseRule, Diagnosis } from '../rule';

function stepsFor(attempt: Attempt, said: string): NextStep[] {
  const remedies: [RegExp, string, string | null][] = [
    [
      /Insufficient|Too many pods/,
      'Lower its requests, or add capacity. See what each node has left:',
      'kubectl describe nodes',
    ],
    [
      /not-ready|not ready|unreachable|were unschedulable|-pressure/,
      'Some nodes are NotReady or cordoned. See which:',
      'kubectl get nodes',
    ],
    [
      /taint/,
      'Tolerate the taint, or add a node without it. See the taints:',
      "kubectl get nodes -o 'custom-columns=NAME:.metadata.name,TAINTS:.spec.taints'",
    ],
    [
      /anti-affinity|pod affinity|topology spread/,
      'Its placement rules need more nodes than there are. Relax them, run fewer replicas, or roll out with maxSurge 0.',
      null,
    ],
    [
      /node (?:affinity\/)?selector|s node affinity|MatchNodeSelector/,
      'Compare its node selector and affinity with the nodes’ labels:',
      'kubectl get nodes --show-labels',
    ],
    [
      /persistent ?volume|volume node affinity|volume zone/i,
      'See why its claim is not bound, or where its volume is:',
      kubectl(attempt, 'describe', 'pvc'),
    ],
    [/free ports/, 'Another pod holds its host port. Free the port, or roll out with maxSurge 0.', null],
    [/gate/i, 'Find the controller that should remove its scheduling gate.', null],
  ];
  const steps = remedies
    .filter(([pattern]) => pattern.test(said))
    .map(([, text, command]) => step(text, command));
  return steps.length > 0
    ? steps.slice(0, 3)
    : [describe(attempt, 'The scheduler gives its reasons in the pod’s events:')];
}

export const unschedulable: CauseRule = {
  id: 'unschedulable',
  label: 'Unschedulable',
  meaning: 'No node fits the pod.',
  signs: 'The scheduler’s `FailedScheduling` event, or the pod’s `PodScheduled` condition.',
  fix: 'Follow the scheduler’s reasons: lower the requests, add a toleration, relax the affinity, bind the claim, or add nodes.',
  traits: { mayClearWithinMs: Infinity },
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'unschedulable', /^skip schedule deleting pod/);
    if (!blocker) return null;
    // What preemption could not do only repeats the reasons.
    const said = (blocker.main.message.split(/ (?:preemption:|no new claims)/)[0] ?? '').replace(
      /[.,]{1,3}$/,
      '',
    );
    const reasons = said.replace(/^0\/\d{1,6} nodes are available: /, '').split(/, (?=\d)/);
    // A control plane's taint is there in every cluster, and is rarely the news.
    const telling = reasons.filter(
      (reason) => !/node-role\.kubernetes\.io\/(?:master|control-plane)/.test(reason),
    );
    const subject = (telling.length > 0 ? telling : reasons).map((reason) =>
      reason.replace(/^\d{1,6} (?:node\(s\) )?/, ''),
    );
    return {
      summary: said ? `No node can take the pod: ${said}` : 'The scheduler has found no node for the pod',
      // The scheduler orders them by node count, which changes while the cause does not.
      subject: subject.sort().join(', ') || null,
      confidence: said ? 'certain' : 'likely',
      evidence: blocker.evidence,
      nextSteps: stepsFor(attempt, telling.join(', ') || said),
    };
  },
};
