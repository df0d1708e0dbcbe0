import { logsForbidden, visibleGrant, visibleWaiters } from '../../lib/board/restricted/conceal';
import type { Observation } from '../../lib/observations/observation';
import { accessTo, type Rights } from '../../lib/view/rights';
import type { Recording } from './format';
import { namespaceOf, narrowToControllers } from './narrow';

/** Every type is named, so that a new one cannot pass unconsidered. */
function permittedPart(observation: Observation, rights: Rights): Observation | null {
  const namespace = namespaceOf(observation);
  const access = accessTo(rights, namespace);
  if (namespace !== null && access === 'nothing') return null;
  switch (observation.type) {
    case 'log': {
      if (access === 'logs') return observation;
      const { at, controller, run } = observation;
      const { why, remedy } = logsForbidden(namespace ?? '');
      return { type: 'signal-lost', at, controller, run, signal: 'log', why, remedy };
    }
    case 'signal-lost':
      return observation.signal !== 'log' || access === 'logs' ? observation : null;
    case 'stacks':
    case 'object-count':
      return access === 'logs' ? observation : null;
    case 'permission':
      return access === 'logs' ? visibleGrant(observation, rights) : null;
    case 'waiting-pods':
      return visibleWaiters(observation, rights);
    case 'lease':
      return accessTo(rights, observation.lease.namespace) === 'nothing' ? null : observation;
    case 'surveyed':
      return access === 'nothing' ? { ...observation, workloadsSeen: 0 } : observation;
    case 'blind-spot':
    case 'blind-spot-cleared':
    case 'connected':
    case 'disconnected':
    case 'workload':
    case 'workload-gone':
    case 'pod':
    case 'pod-gone':
    case 'event':
    case 'node':
    case 'readyz':
    case 'metrics':
    case 'revisions':
    case 'webhooks':
      return observation;
  }
}

/** The recording that whyz would have made with only these rights. */
export function restrictRecording({ header, observations }: Recording, rights: Rights): Recording {
  const raised = new Set<string>();
  const permitted = observations.flatMap((observation) => {
    const part = permittedPart(observation, rights);
    if (part?.type === 'blind-spot') raised.add(part.spot.id);
    // A blind spot's id names its namespace.
    return part === null || (part.type === 'blind-spot-cleared' && !raised.has(part.id)) ? [] : part;
  });
  return narrowToControllers({ header, observations: permitted }, () => true);
}
