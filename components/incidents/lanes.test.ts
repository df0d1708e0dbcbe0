import { expect, it } from 'vitest';
import type { Incident } from '../../lib/view/incident';
import { lanesOf } from './lanes';
import { hourMs, incidentOf, morning, reportOf } from './testing/reports';

const lanesFor = (incidents: Incident[]) => lanesOf(incidents, reportOf(incidents));
const midway = morning - 12 * hourMs;

it('puts controllers still in trouble first, then those that failed longest', () => {
  const lanes = lanesFor([
    incidentOf('brief', midway),
    incidentOf('long', midway, { to: midway + hourMs }),
    incidentOf('open', morning - 1000, { to: null }),
  ]);
  expect(lanes.map(({ name }) => name)).toEqual(['open', 'long', 'brief']);
});

it('draws an open incident only as far as whyz has seen it', () => {
  const widthOf = (lastSeenAt: number) =>
    lanesFor([incidentOf('a', midway, { to: null, lastSeenAt })])[0]?.bars[0]?.width;
  expect([widthOf(morning - 1000), widthOf(morning - 6 * hourMs)]).toEqual([50, 25]);
});

it('keeps the longest of bars that would cover each other, and counts them all', () => {
  const blips = Array.from({ length: 100 }, (_, index) =>
    incidentOf('a', midway + 1000 + index * 1000, { to: midway + 1500 + index * 1000 }),
  );
  const long = incidentOf('a', midway + 200_000);
  const [lane] = lanesFor([...blips, long]);
  expect([lane?.count, lane?.bars.map(({ incident }) => incident)]).toEqual([101, [long]]);
});
