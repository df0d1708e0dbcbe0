import { setTimeout as sleep } from 'node:timers/promises';
import { controllerKey } from '../../lib/observations/facts';
import type { ControllerEntry } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';
import { until } from '../cluster/wait';
import type { Scenario } from '../scenarios';
import type { RunningWhyz } from './whyz';

const POLL_MS = 400;

export interface Sighting {
  at: number;
  entry: ControllerEntry;
}

/** Everything that whyz has said, for claims about order and about what it never said. */
export interface History {
  /** The first time that it said this. On a timeout, the error quotes what it said last. */
  first(scenario: Scenario, isWanted: (entry: ControllerEntry) => boolean): Promise<Sighting>;
  /** Each distinct cause and warning so far, with its summary. */
  findings(scenario: Scenario): string[];
  stop(): Promise<void>;
}

export const warns =
  (id: string) =>
  (entry: ControllerEntry): boolean =>
    entry.warnings.some((warning) => warning.id === id);

export function keepHistory(whyz: RunningWhyz): History {
  const sightings: Sighting[] = [];
  let stopped = false;
  const polling = (async (): Promise<void> => {
    while (!stopped) {
      for (const entry of await whyz.controllers()) sightings.push({ at: Date.now(), entry });
      await sleep(POLL_MS);
    }
  })();
  const of = (scenario: Scenario): Sighting[] =>
    sightings.filter(({ entry }) => entry.key === controllerKey(scenario));

  return {
    first(scenario, isWanted): Promise<Sighting> {
      const probe = (): Sighting => {
        const found = of(scenario).find(({ entry }) => isWanted(entry));
        if (found) return found;
        const last = of(scenario).at(-1)?.entry;
        throw new Error(last ? `it is ${last.verdict}: ${last.headline}` : 'it is not listed');
      };
      return until(`${controllerKey(scenario)} to match ${isWanted.toString()}`, probe, 90_000);
    },
    findings(scenario): string[] {
      const all = of(scenario).flatMap(({ entry }) => [
        ...(entry.cause ? [entry.cause] : []),
        ...entry.warnings,
      ]);
      return [...new Map(all.map(({ id, summary }) => [id, `${id}: ${summary}`])).values()];
    },
    stop(): Promise<void> {
      stopped = true;
      return polling;
    },
  };
}

/** When the first run that failed of this cause ended. */
export async function firstCrashAt(history: History, scenario: Scenario, id: CauseId): Promise<number> {
  const { entry } = await history.first(scenario, ({ crashes }) => crashes.some(({ cause }) => cause === id));
  return Math.min(...entry.crashes.filter(({ cause }) => cause === id).map(({ at }) => at));
}
