import { visiblePart } from '../../lib/access/allow-list';
import type { Observation } from '../../lib/observations/observation';
import { accessTo, type Rights } from '../../lib/view/rights';
import type { Recording } from './format';
import { namespaceOf, narrowToControllers } from './narrow';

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
function missingLogs(observations: Observation[], rights: Rights, at: number): Observation[] {
  const namespaces = new Set(
    observations.flatMap((each) => (each.type === 'workload' ? each.workload.namespace : [])),
  );
  return [...namespaces]
    .filter((namespace) => accessTo(rights, namespace) !== 'logs')
    .map((namespace) => ({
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
    }));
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
  const notices = missingLogs(permitted, rights, header.startsAt);
  return narrowToControllers({ header, observations: [...notices, ...permitted] }, () => true);
}
