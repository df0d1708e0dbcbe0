import { controllerKey, type ControllerKey } from '../../lib/observations/key';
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

export function namespaceOf(observation: Observation): string | null {
  if (observation.type === 'workload') return observation.workload.namespace;
  if (observation.type === 'blind-spot') return observation.spot.namespace;
  return 'controller' in observation ? (observation.controller.split('/')[0] ?? null) : null;
}

/** Null for an observation about the cluster as a whole. */
export function controllerOf(observation: Observation): ControllerKey | null {
  if (observation.type === 'workload') return controllerKey(observation.workload);
  return 'controller' in observation ? observation.controller : null;
}

/** The recording with only these controllers, and only the nodes that their pods ran on. */
export function narrowToControllers(
  recording: Recording,
  wanted: (key: ControllerKey) => boolean,
): Recording {
  const kept = recording.observations.filter((observation) => {
    const key = controllerOf(observation);
    return key === null || wanted(key);
  });
  const nodes = new Set(kept.map((observation) => observation.type === 'pod' && observation.pod.node));
  const observations = kept.filter((each) => each.type !== 'node' || nodes.has(each.node.name));
  return { header: recording.header, observations };
}
