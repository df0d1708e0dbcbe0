import type { LogLine } from '../../../lib/observations/readings';
import type { Observation, ObservationOf } from '../../../lib/observations/observation';

/** Keeps observations for a test to look through. */
export class Recorder {
  readonly all: Observation[] = [];
  readonly emit = (observation: Observation): void => void this.all.push(observation);

  of<Type extends Observation['type']>(type: Type, controller?: string): ObservationOf<Type>[] {
    return this.all.filter(
      (each): each is ObservationOf<Type> =>
        each.type === type &&
        (controller === undefined || ('controller' in each && each.controller === controller)),
    );
  }

  linesOf(runId: string): LogLine[] {
    return this.of('log').flatMap(({ run, lines }) => (run.id === runId ? lines : []));
  }

  lost(signal: ObservationOf<'signal-lost'>['signal'], controller?: string): ObservationOf<'signal-lost'>[] {
    return this.of('signal-lost', controller).filter((each) => each.signal === signal);
  }
}
