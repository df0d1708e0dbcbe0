import type { ContainerFact, TerminatedState } from '../../../lib/observations/facts';
import type { Observation, ObservationOf } from '../../../lib/observations/observation';
import { MINUTE, type Release, type Subject } from './plan';
import { needed, ofType, retell, type Template } from './templates';

const FIRST_BACK_OFF_MS = 10_000;
const LONGEST_BACK_OFF_MS = 5 * MINUTE;

/** One pod that crashes for as long as the release lasts, with the kubelet's back-off. */
export function crashingRelease(crash: Template, subject: Subject, release: Release): Observation[] {
  const observations: Observation[] = [];
  let lastState: TerminatedState | null = null;
  for (let at = release.from, restartCount = 0; at < release.to - MINUTE; restartCount++) {
    const run = retell(crash, subject, release, at);
    const exit = needed(ofType(run, 'pod').at(-1), 'a crash');
    const firstLease = ofType(run, 'lease')[0];
    for (const each of run) {
      if (each.type === 'lease' && each !== firstLease) continue;
      if (restartCount === 0) observations.push(each);
      else if ('run' in each || each.type === 'lease') observations.push(each);
      else if (each.type === 'pod' && each.pod.containers[0]?.state.kind !== 'waiting')
        observations.push(withStatus(each, release, { restartCount, lastState }));
    }
    const state = exit.pod.containers[0]?.state;
    lastState = needed(state?.kind === 'terminated' ? state : undefined, 'a crash');
    const waiting = { kind: 'waiting', reason: 'CrashLoopBackOff', message: null } as const;
    observations.push(
      withStatus({ ...exit, at: exit.at + 1000 }, release, { restartCount, lastState, state: waiting }),
    );
    at =
      Math.ceil(exit.at / 1000) * 1000 + Math.min(FIRST_BACK_OFF_MS * 2 ** restartCount, LONGEST_BACK_OFF_MS);
  }
  return observations;
}

function withStatus(
  observation: ObservationOf<'pod'>,
  { from }: Release,
  status: Partial<ContainerFact>,
): ObservationOf<'pod'> {
  const containers = observation.pod.containers.map((container) => ({ ...container, ...status }));
  return { ...observation, pod: { ...observation.pod, createdAt: from, containers } };
}
