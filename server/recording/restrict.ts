import { visiblePart } from '../../lib/access/allow-list';
import type { Observation } from '../../lib/observations/observation';
import { accessTo, type Rights } from '../../lib/view/rights';
import { namespaceOf } from './narrow';

const exportAgain = { text: 'Ask someone who may get pods/log there to export it again.' };

function permittedPart(observation: Observation, rights: Rights): Observation | null {
  const namespace = namespaceOf(observation);
  if (observation.type !== 'log' || accessTo(rights, namespace) !== 'pods')
    return visiblePart(observation, namespace, rights);
  const { at, controller, run } = observation;
  const why = `Whoever exported this could not read the logs in ${namespace}.`;
  return { type: 'signal-lost', at, controller, run, signal: 'log', why, remedy: exportAgain };
}

/** A replay judges afresh, so whoever opens it must be told that the evidence was taken out. */
function missingLogs(namespace: string, at: number): Observation {
  return {
    type: 'blind-spot',
    at,
    spot: {
      id: `exported-without-logs@${namespace}`,
      namespace,
      resource: 'recording',
      problem: `This was exported without the right to read the logs in ${namespace}`,
      hides: 'Every cause and warning that only a log shows. A verdict here can differ from the live one.',
      remedy: exportAgain,
    },
  };
}

/** What whyz would have observed with only these rights. */
export function* permitted(observations: Iterable<Observation>, rights: Rights): Generator<Observation> {
  const [raised, withoutLogs] = [new Set<string>(), new Set<string>()];
  for (const observation of observations) {
    const part = permittedPart(observation, rights);
    if (part?.type === 'blind-spot') raised.add(part.spot.id);
    // A blind spot's id names its namespace.
    if (part === null || (part.type === 'blind-spot-cleared' && !raised.has(part.id))) continue;
    const namespace = part.type === 'workload' ? part.workload.namespace : null;
    if (namespace !== null && accessTo(rights, namespace) !== 'logs' && !withoutLogs.has(namespace)) {
      withoutLogs.add(namespace);
      yield missingLogs(namespace, part.at);
    }
    yield part;
  }
}
