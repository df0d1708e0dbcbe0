import type { ObservationOf } from '../observations/observation';
import { addMetrics, addMissedScrape, addQueueHistory } from './metrics-history';
import { addNoAnswer, addReadyz } from './readyz-history';
import type { Run } from './state';

export function foldSignal(
  run: Run,
  observation: ObservationOf<'log' | 'readyz' | 'metrics' | 'queue-history' | 'signal-lost'>,
): void {
  const { at } = observation;
  run.version++;
  switch (observation.type) {
    case 'log':
      for (const line of observation.lines) run.log.append(line);
      run.withoutStatus ||= observation.withoutStatus ?? false;
      run.logHasGap ||= observation.afterGap;
      if (observation.caughtUp) run.logReadAt = at;
      run.signals.log = { available: true, route: null };
      return;
    case 'readyz':
      run.polledSince = Math.min(run.polledSince ?? at, at);
      addReadyz(run.readyz, at, observation.reading);
      run.signals.readyz = { available: true, route: observation.route };
      return;
    case 'metrics':
      if (observation.via && observation.via.at <= (run.metrics.latestAt ?? 0)) return;
      if (!observation.via) run.polledSince = Math.min(run.polledSince ?? at, at);
      addMetrics(run.metrics, observation.via?.at ?? at, observation.reading, observation.via?.source);
      run.signals.metrics = { available: true, route: observation.route };
      return;
    case 'queue-history':
      return addQueueHistory(run.metrics, observation);
    case 'signal-lost':
      run.signals[observation.signal] = {
        available: false,
        why: observation.why,
        remedy: observation.remedy,
      };
      if (observation.signal === 'log' || observation.signal === 'pprof') return;
      run.polledSince = Math.min(run.polledSince ?? at, at);
      if (observation.signal === 'metrics') addMissedScrape(run.metrics, at);
      // A remedy means that the obstacle is on our side, which says nothing about the pod.
      else if (!observation.remedy) addNoAnswer(run.readyz, at, observation.why);
  }
}
