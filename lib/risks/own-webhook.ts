import { onWorkload, step } from '../rules/kit/commands';
import { evidence } from '../rules/kit/evidence';
import { shellCommand } from '../text/shell';
import { unread, type Outcome, type Prospect } from './risk';

const id = 'pod-rejected';

export function ownWebhook(prospect: Prospect): Outcome[] {
  const { next, spec, needs } = prospect;
  const isAlone = spec.desired === 1;
  if (!isAlone && spec.strategy !== 'stops-all') return [];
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
        isAlone ? 'It has one replica' : 'Its strategy stops every pod before it starts one',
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
