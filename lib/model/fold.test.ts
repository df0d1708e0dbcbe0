/**
 * However the collectors deliver a history, it must end in the same model and the same findings.
 *
 * Assumed, because the collectors see to it:
 * - The states of one object, and the batches or readings of one run, arrive in order.
 * - An event follows some status of its pod. A log or a reading follows a status that names its run,
 *   and the log is read once more after a status has shown the run's end.
 * - A skipped state's evidence is still in a later one. What the cluster forgot, no fold can know:
 *   a back-off, a short spell of readiness, how a pod stood before its deletion, a lease's last
 *   renewal, the middle times of an event.
 *
 * Not assumed: any order between pods (even two of one name), between events, or between a pod's
 * statuses and its events, logs, readings and lease; that anything comes once; where batches are cut.
 */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClusterModel } from '../present/cluster-model';
import type { EventFact } from '../observations/facts';
import type { Observation } from '../observations/observation';
import { disturb } from '../testing/disturb';
import { historyOf, historyPlans } from '../testing/histories';
import { KeptLog } from './kept-log';
import { emptyCluster } from './state';

/** When whyz saw something, as opposed to when it happened. Whether it did is still compared. */
const sightings = new Set(['goneAt', 'endSeenAt', 'logReadAt']);

/** Events of one instant have no order but that of their arrival. */
const byTimeThenUid = (a: EventFact, b: EventFact) =>
  (a.lastAt ?? 0) - (b.lastAt ?? 0) || a.uid.localeCompare(b.uid);

function comparable(value: unknown): unknown {
  const text = JSON.stringify(value, (key, part: unknown) => {
    if (key === 'version') return undefined;
    if (sightings.has(key)) return part !== null;
    if (key === 'events' && Array.isArray(part)) return (part as EventFact[]).toSorted(byTimeThenUid);
    if (part instanceof KeptLog) return part.lines();
    if (part instanceof Set) return [...(part as Set<string>)].sort();
    return part instanceof Map ? Object.fromEntries(part) : part;
  });
  return JSON.parse(text);
}

function outcomeOf(observations: Observation[], now: number, looksEvery: number) {
  const cluster = emptyCluster();
  const model = new ClusterModel(cluster);
  for (const [index, observation] of observations.entries()) {
    model.apply(observation);
    // Looking fills caches, which must not change the end.
    if (index % looksEvery === looksEvery - 1) model.entries(observation.at);
  }
  const entries = model.entries(now);
  const details = entries.map(({ key }) => model.detail(key, null, now));
  return { model: comparable(cluster), entries, details: comparable(details) };
}

const rolls = fc.array(fc.nat(9999), { minLength: 20, maxLength: 100, size: 'max' });

test(
  'repeated, delayed and resumed observations fold to the same model and findings',
  { timeout: 120_000 },
  () => {
    const property = fc.property(historyPlans, rolls, (plan, numbers) => {
      let rolled = 0;
      const clean = historyOf(plan);
      const disturbed = disturb(clean, (sides) => (numbers[rolled++ % numbers.length] ?? 0) % sides);
      const now = Math.max(...[...clean, ...disturbed].map(({ at }) => at)) + 5000;
      const actual = outcomeOf(disturbed, now, 40);
      // The model remembers an outage, and the page marks it and shows no handover across it.
      const outage = disturbed.slice(1).filter(({ type }) => type === 'disconnected' || type === 'connected');
      const expected = outcomeOf([...clean, ...outage], now, Infinity);
      expect(actual.model).toEqual(expected.model);
      expect(actual.details).toEqual(expected.details);
      if (outage.length > 0) expect(actual.entries).toEqual(outcomeOf(clean, now, Infinity).entries);
    });
    fc.assert(property, { seed: 20260314, numRuns: 50, endOnFailure: true });
  },
);
