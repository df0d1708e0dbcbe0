import type { Observation } from '../../lib/observations/observation';
import type { Recording } from './format';

/** The recording as if only these namespaces had been watched. None means all. */
export function narrowTo(recording: Recording, namespaces: string[]): Recording {
  if (namespaces.length === 0) return recording;
  const observations = recording.observations.filter((observation) => {
    const namespace = namespaceOf(observation);
    return namespace === null || namespaces.includes(namespace);
  });
  return { header: recording.header, observations };
}

function namespaceOf(observation: Observation): string | null {
  if (observation.type === 'workload') return observation.workload.namespace;
  if (observation.type === 'blind-spot') return observation.spot.namespace;
  return 'controller' in observation ? (observation.controller.split('/')[0] ?? null) : null;
}
