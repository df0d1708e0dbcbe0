import { setTimeout as sleep } from 'node:timers/promises';
import { controllerKey } from '../../lib/observations/key';
import type { ControllerEntry } from '../../lib/view/entry';
import type { CauseId, Finding } from '../../lib/view/finding';
import { until } from '../cluster/wait';
import type { Scenario } from '../scenarios';
import { notYet } from './watching';
import type { RunningWhyz } from './whyz';

const POLL_MS = 400;

export interface Sighting {
  at: number;
  entry: ControllerEntry;
}

/** Everything that whyz has said, for claims about order and about what it never said. */
export interface Sightings {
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

function findingsOf({ cause, warnings }: ControllerEntry): Finding<string>[] {
  return [...(cause ? [cause] : []), ...warnings];
}

const inWords = ({ id, summary }: Finding<string>): string => `${id}: ${summary}`;

export function keepSightings(whyz: RunningWhyz): Sightings {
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
        throw notYet(of(scenario).at(-1)?.entry);
      };
      return until(`${controllerKey(scenario)} to match ${isWanted.toString()}`, probe, 90_000);
    },
    findings(scenario): string[] {
      const all = of(scenario).flatMap(({ entry }) => findingsOf(entry));
      return [...new Map(all.map((finding) => [finding.id, inWords(finding)])).values()];
    },
    stop(): Promise<void> {
      stopped = true;
      return polling;
    },
  };
}

/** When the first run that failed of this cause ended. */
export async function firstCrashAt(sightings: Sightings, scenario: Scenario, id: CauseId): Promise<number> {
  const { entry } = await sightings.first(scenario, ({ crashes }) =>
    crashes.some(({ cause }) => cause === id),
  );
  return Math.min(...entry.crashes.filter(({ cause }) => cause === id).map(({ at }) => at));
}

/**
 * Polls a workload while `activity` runs, and then until it has been healthy for `holdMs`.
 * Returns every cause and warning that whyz showed at any time.
 */
export async function findingsUntilHealthy(
  whyz: RunningWhyz,
  workload: Pick<Scenario, 'namespace' | 'kind' | 'name'>,
  activity: Promise<unknown>,
  holdMs: number = 8000,
): Promise<string[]> {
  const key = controllerKey(workload);
  const findings = new Set<string>();
  let over = false;
  let unsettledAt = Date.now();
  const probe = async (): Promise<boolean> => {
    const entry = (await whyz.controllers()).find((candidate) => candidate.key === key);
    for (const finding of entry ? findingsOf(entry) : []) findings.add(inWords(finding));
    if (!over || entry?.verdict !== 'healthy') unsettledAt = Date.now();
    if (findings.size > 0 || Date.now() - unsettledAt >= holdMs) return true;
    throw notYet(entry);
  };
  await Promise.all([activity.finally(() => (over = true)), until(`${key} to stay healthy`, probe, 120_000)]);
  return [...findings];
}
