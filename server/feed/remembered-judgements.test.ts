import { expect, test } from 'vitest';
import { ClusterModel } from '../../lib/present/cluster-model';
import { demoPath } from '../recording/demo';
import { readRecording } from '../recording/read';

test('a model that was read all along says the same as one that is read once', async () => {
  const { observations } = await readRecording(demoPath);
  const answersOf = (model: ClusterModel, now: number) =>
    model.entries(now).map(({ key }) => model.detail(key, null, now));
  const watched = new ClusterModel();
  const step = Math.ceil(observations.length / 12);
  let compared = 0;
  for (const [index, observation] of observations.entries()) {
    watched.apply(observation);
    if (index % 25 === 0) watched.entries(observation.at);
    if (index % step !== step - 1) continue;
    const fresh = new ClusterModel();
    for (const each of observations.slice(0, index + 1)) fresh.apply(each);
    // Late enough for every reading to be taken again, from the judgements that it remembers.
    const now = observation.at + 5000;
    expect(answersOf(watched, now)).toEqual(answersOf(fresh, now));
    compared += fresh.entries(now).filter(({ examined }) => examined > 0).length;
  }
  expect(compared).toBeGreaterThan(5);
});
