import type { Lab } from '../../cluster/lab';
import { fullQueue } from './full-queue';
import { idleTick } from './idle-tick';
import { lostEvent } from './lost-event';
import { slowHandler } from './slow-handler';
import { startupRace } from './startup-race';

/** The finding that each of the five incidents is known by. */
export const incidentFindings = [
  'idle-after-sync',
  'startup-race',
  'lost-write',
  'cache-sync-timeout',
  'queue-full',
];

/** Sets off the broken form of each incident, one at a time so that their timings are their own. */
export async function installIncidents(lab: Lab): Promise<void> {
  const slow = slowHandler();
  for (const scenario of [slow, idleTick(), startupRace(), lostEvent()]) await scenario.install(lab);
  await slow.rollOut(lab);
  await fullQueue().install(lab);
}
