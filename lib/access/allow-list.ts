/** What a viewer may see. Views and exports both go by this, and whatever it does not list does not compile. */
import type { Observation } from '../observations/observation';
import type { AnswerOf } from '../observations/questions';
import { accessTo, type Rights } from '../view/rights';

/** The right that each type takes in its controller's namespace. Some answers were asked for because of a log, and repeat it. */
const needs: Record<Observation['type'], 'pods' | 'logs'> = {
  ...{ log: 'logs', stacks: 'logs', 'object-count': 'logs', permission: 'logs', 'next-start': 'logs' },
  ...{ connected: 'pods', disconnected: 'pods', surveyed: 'pods', snapshot: 'pods', node: 'pods' },
  ...{ 'blind-spot': 'pods', 'blind-spot-cleared': 'pods', 'signal-lost': 'pods' },
  ...{ workload: 'pods', 'workload-gone': 'pods', revisions: 'pods', webhooks: 'pods', lease: 'pods' },
  ...{
    pod: 'pods',
    'pod-gone': 'pods',
    event: 'pods',
    readyz: 'pods',
    metrics: 'pods',
    'queue-history': 'pods',
    'waiting-pods': 'pods',
  },
};

/** `namespace` is null for what belongs to the cluster as a whole, which every viewer is told. */
export function maySee(rights: Rights, namespace: string | null, type: Observation['type']): boolean {
  const access = accessTo(rights, namespace);
  return access === 'logs' || (needs[type] === 'pods' && (access === 'pods' || namespace === null));
}

/** How many wait elsewhere is no business of theirs either. */
export function visibleWaiters<Answer extends AnswerOf<'waiting-pods'>>(
  answer: Answer,
  rights: Rights,
): Answer {
  const pods = answer.pods.filter(({ namespace }) => maySee(rights, namespace, 'pod'));
  return { ...answer, pods, total: rights.everywhere === 'nothing' ? pods.length : answer.total };
}

/** An answer names a binding in the namespace that it is about. */
export function visibleGrant<Answer extends AnswerOf<'permission'>>(answer: Answer, rights: Rights): Answer {
  const { denial, grantedBy } = answer;
  if (!grantedBy || maySee(rights, denial.namespace, 'pod')) return answer;
  return { ...answer, grantedBy: { ...grantedBy, binding: 'a binding that you may not see' } };
}

/** Some observations reach into other namespaces than their controller's. */
export function visiblePart(
  observation: Observation,
  namespace: string | null,
  rights: Rights,
): Observation | null {
  const isOfLog = observation.type === 'signal-lost' && observation.signal === 'log';
  if (!maySee(rights, namespace, isOfLog ? 'log' : observation.type)) return null;
  if (observation.type === 'permission') return visibleGrant(observation, rights);
  if (observation.type === 'waiting-pods') return visibleWaiters(observation, rights);
  if (observation.type === 'lease')
    return maySee(rights, observation.lease.namespace, 'lease') ? observation : null;
  const isCounted = observation.type === 'surveyed' && rights.everywhere === 'nothing';
  return isCounted ? { ...observation, workloadsSeen: 0 } : observation;
}
