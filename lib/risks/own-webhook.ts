import { onWorkload, step } from '../rules/kit/commands';
import { evidence } from '../rules/kit/evidence';
import { shellCommand } from '../text/shell';
import { unchecked, unread, type Outcome, type Prospect } from './risk';

const id = 'pod-rejected';

export function ownWebhook(prospect: Prospect): Outcome[] {
  const { next, spec, needs, attempts } = prospect;
  const ready = attempts.filter((attempt) => attempt.ready);
  const isAlone = spec.desired === 1;
  const lacksOthers = !isAlone && !spec.applied && needs.workload.ready === 1;
  if (!isAlone && !lacksOthers && spec.strategy !== 'stops-all') {
    const isOnOneNode = next.ownWebhooks.length > 0 && new Set(ready.map(({ pod }) => pod?.node)).size === 1;
    return isOnOneNode
      ? [
          unchecked(
            id,
            'Its own webhook must admit its pods, which are all on one node. That is safe only if they go one at a time.',
          ),
        ]
      : [];
  }
  const about = prospect.coming();
  const { namespace, kind: workloadKind } = needs.workload;
  const canScale =
    isAlone && spec.strategy !== 'stops-all' && ['Deployment', 'StatefulSet'].includes(workloadKind);
  const risks = next.ownWebhooks.map(({ kind, configuration, name }): Outcome => ({
    id,
    about,
    summary: `Its pods would be refused: its own webhook ${name} must admit them, and no other replica would be there to answer`,
    subject: `webhook ${name}`,
    confidence: 'certain',
    evidence: [
      evidence(
        'cluster',
        `${kind} ${configuration} sends the creation of its pods to a Service that only they are behind, and fails closed`,
      ),
      evidence(
        'cluster',
        isAlone
          ? 'It has one replica'
          : lacksOthers
            ? 'Only one of its replicas is Ready'
            : 'Its strategy stops every pod before it starts one',
      ),
    ],
    nextSteps: [
      canScale &&
        step(
          'Run a second replica, which answers while the first is replaced:',
          onWorkload(about, ['scale'], '--replicas=2'),
        ),
      step(
        `Exempt its pods from the webhook, as with a namespaceSelector that leaves out ${namespace}:`,
        spec.applied ? null : shellCommand('kubectl', 'edit', kind.toLowerCase(), configuration),
      ),
    ],
  }));
  return [...risks, ...unread(prospect, 'webhooks', id)];
}
