import { expect, it } from 'vitest';
import type { Incident } from '../../lib/view/incident';
import { axisOf, lanesOf } from './lanes';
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

it('draws as failing only the time until it was merely at risk', () => {
  const [lane] = lanesFor([incidentOf('a', midway, { failingUntil: midway + 3 * hourMs, to: morning })]);
  expect(lane?.bars).toMatchObject([
    { verdict: 'failing', left: 50, width: 12.5 },
    { verdict: 'at-risk', left: 62.5, width: 37.5 },
  ]);
});

it('gives a young history most of the axis', () => {
  expect(axisOf(reportOf([], { keptSince: morning - 100_000 })).from).toBe(morning - 115_000);
  expect(axisOf(reportOf([], { keptSince: null })).from).toBe(morning - 24 * hourMs);
});
