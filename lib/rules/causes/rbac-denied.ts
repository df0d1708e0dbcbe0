import { listOf } from '../../text/format';
import { describeDenial, isAnonymous, parseDenial, serviceAccountOf } from '../kit/denial';
import { logEvidence } from '../kit/evidence';
import { grantSteps } from '../kit/grant';
import { unnamedRefusal } from '../kit/refusal';
import { statementOf } from '../kit/statement';
import { capture } from '../kit/wording';
import type { CauseRule, Diagnosis, Fault } from '../rule';

export const rbacDenied: CauseRule = {
  id: 'rbac-denied',
  label: 'Permission missing',
  meaning: 'The API server knows who the controller is, and RBAC does not allow what it asked for.',
  signs:
    'A refusal such as `secrets is forbidden: User … cannot list resource`, also when the run ends later in a sync timeout. A refused write of an event is not a cause, because the recorder carries on.',
  fix: 'Add the rule that the finding prints to a role bound to its service account. whyz gives a command for that only if the account is the pod’s own. Confirm with `kubectl auth can-i`.',
  traits: { mayClearWithinMs: 90_000 },
  faultOf({ text }, { pod }): Fault | null {
    const denied = parseDenial(text);
    const namespace = denied && serviceAccountOf(denied)?.namespace;
    // Some controllers act as each tenant's account, and the control plane as many of its own.
    return !namespace || !pod?.namespace || [pod.namespace, 'kube-system'].includes(namespace)
      ? 'controller'
      : null;
  },
  fromError(error, attempt): Diagnosis | null {
    if (isAnonymous(error.text)) return null;
    const own = parseDenial(error.text);
    if (!own) return unnamedRefusal(error, attempt);
    // A refused event costs only the event: the recorder drops it and carries on.
    if (own.resource === 'events' && own.verb !== 'list' && own.verb !== 'watch') return null;

    // Several kinds fail in turn; naming them in a fixed order keeps the finding the same each time.
    const ofSources = attempt.sync.informers.flatMap(({ failure }) => {
      const denied = failure && parseDenial(statementOf(failure).text);
      return denied ? [{ denied, line: failure }] : [];
    });
    const all = ofSources.some(({ line }) => line === error.line)
      ? ofSources
      : [{ denied: own, line: error.line }];
    const distinct = [...new Map(all.map((item) => [item.denied.resource, item])).values()];
    const [first = { denied: own, line: error.line }, ...others] = distinct.sort((a, b) =>
      a.denied.resource.localeCompare(b.denied.resource),
    );
    const nor = others.length > 0 ? `, nor ${listOf(others.map(({ denied }) => denied.resource))}` : '';
    const object = capture(statementOf(first.line).text, /[a-z] "([\w.:-]{1,253})" is forbidden/);
    const asked = object ? ` (it asked for ${object})` : '';
    return {
      summary: `Permission denied: ${describeDenial(first.denied)}${asked}${nor}`,
      subject: first.denied.resource,
      confidence: attempt.progress === 'working' ? 'likely' : 'certain',
      evidence: [first, ...others.slice(0, 2)].map(({ line }) =>
        logEvidence(line, line === error.line ? error.text : undefined),
      ),
      nextSteps: grantSteps(first.denied, attempt),
    };
  },
};
