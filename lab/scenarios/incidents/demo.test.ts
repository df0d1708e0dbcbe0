import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Player } from '../../../server/feed/player';
import { demoPath } from '../../../server/recording/demo';
import { readRecording } from '../../../server/recording/read';
import { incidentFindings } from '.';

test('the demo opens on the five incidents, a Ready one that fails and a degraded one, among healthy controllers, and is under 2 MB', async () => {
  const { model, now } = new Player(await readRecording(demoPath), true, () => 0).current();
  const entries = model.entries(now);
  const leading = entries.flatMap(({ cause, warnings }) => (cause ?? warnings[0])?.id ?? []);
  expect(leading.toSorted()).toEqual([...incidentFindings, 'rbac-denied', 'degraded'].toSorted());
  expect(entries.find(({ cause }) => cause?.id === 'rbac-denied')).toMatchObject({ ready: 1, desired: 1 });
  expect(entries.filter(({ verdict }) => verdict === 'healthy').length).toBe(entries.length - 7);
  expect(statSync(demoPath).size).toBeLessThan(2_000_000);
});
