import type { Attempt } from '../../attempt/attempt';
import { containerLabel, describe, kubectl, step } from '../kit/commands';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import type { Advice, CauseRule, Diagnosis } from '../rule';
import { provideAccount } from '../kit/provide';

const preamble =
  /^(?:Error creating: |create Pod \S{1,253} in StatefulSet \S{1,253} failed error: |pods? "[^"]{0,253}" is forbidden: |Internal error occurred: |Pod was rejected: )/i;
/** OpenShift lists every constraint that does not apply before the one that does. */
const unusable = /provider "?[\w-]{1,63}"?: Forbidden: not usable by user or serviceaccount(?:, )?/g;

function remedyFor(attempt: Attempt, said: string): { subject: string | null; next: Advice } {
  const get = (...words: string[]): string => kubectl(attempt, ...words);
  const quota = /(?:exceeded|failed) quota: ([a-z0-9.-]{1,253})/.exec(said)?.[1];
  if (quota || /quota/.test(said)) {
    const text = /must specify/.test(said)
      ? 'Set the requests and limits that the quota demands:'
      : /scopes/.test(said)
        ? 'Give the namespace a quota for that priority class, or use another class:'
        : 'Raise the quota, or lower what the pod asks for:';
    return {
      subject: `quota ${quota ?? 'scopes'}`,
      next: step(text, get('describe', 'resourcequota', ...(quota ? [quota] : []))),
    };
  }
  const account = /serviceaccounts? "([^"]{1,253})" not found/.exec(said)?.[1];
  if (account)
    return {
      subject: `service account ${account}`,
      next: provideAccount(attempt, account),
    };
  const webhook = /webhook "([^"]{1,253})"/.exec(said)?.[1];
  if (webhook) {
    const text = /denied/.test(said)
      ? 'Change the pod to meet the policy, or exempt it. Find the webhook:'
      : 'Bring the webhook’s server back, or exempt this namespace. Find the webhook:';
    return {
      subject: `webhook ${webhook}`,
      next: step(text, 'kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations'),
    };
  }
  const policy =
    /PodSecurity "[^"]{1,40}"|security context constraint|pod security policy|PodSecurityPolicy|ValidatingAdmissionPolicy '[^']{1,100}'/.exec(
      said,
    )?.[0];
  if (policy) {
    const fields = new Set([...said.matchAll(/securityContext\.(\w{1,40})/g)].map(([, field]) => field));
    return {
      subject: [policy, ...fields].join(', '),
      next: 'Change the fields that it names in the pod template, or allow them for this namespace or service account.',
    };
  }
  if (/usage per (?:Container|Pod)|limit to request ratio/.test(said))
    return {
      subject: 'LimitRange',
      next: step('Bring its resources within the namespace’s range:', get('describe', 'limitrange')),
    };
  return {
    subject: null,
    next: describe(attempt, 'Change what the refusal names. The events have it in full:'),
  };
}

export const podRejected: CauseRule = {
  id: 'pod-rejected',
  label: 'Pod rejected',
  meaning: 'Kubernetes refuses to create or admit the pod.',
  signs:
    'A `FailedCreate` event on the workload, or the kubelet’s refusal in the pod’s status, including a broken `runAsNonRoot`.',
  fix: 'Change the pod’s template, or the policy, quota or webhook that the message names.',
  fromStatus(attempt): Diagnosis | null {
    const blocker = blockerOf(attempt, 'pod-rejected');
    if (!blocker) return null;
    const { main, evidence } = blocker;
    let said = unwrapped(main.message).replace(unusable, '');
    for (let layer = 0; layer < 3; layer++) said = said.replace(preamble, '');
    const common = { confidence: 'certain', evidence } as const;
    if (/runAsNonRoot|non-root policy/.test(said)) {
      return {
        ...common,
        summary: `The kubelet refuses to run ${containerLabel(attempt)}: ${said}`,
        subject: 'runAsNonRoot',
        nextSteps: ['Set a numeric runAsUser other than 0, or build the image with a numeric USER.'],
      };
    }
    if (attempt.pod) {
      return {
        ...common,
        summary: `The kubelet will not run the pod (${main.reason})${said && `: ${said}`}`,
        subject: main.reason,
        nextSteps: [
          step(
            'Compare what the pod needs with what its node has:',
            kubectl(attempt, 'describe', 'node', ...(attempt.pod.node ? [attempt.pod.node] : [])),
          ),
        ],
      };
    }
    const { subject, next } = remedyFor(attempt, said);
    const why = step(
      'The ReplicaSet’s events give the reason:',
      kubectl(attempt, 'get', 'events', '--field-selector=reason=FailedCreate'),
    );
    return {
      ...common,
      summary: `Its pods are refused: ${said || main.reason}`,
      subject,
      nextSteps: [said ? next : why],
    };
  },
};
