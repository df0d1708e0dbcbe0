import { expect, test } from 'vitest';
import { leaseFact } from './lease';
import { nodeFact } from './node';

const arrival = '2026-03-01T12:00:00Z';
const wrote = (field: string, time = arrival) => ({ time, fieldsV1: { 'f:spec': { [`f:${field}`]: {} } } });
const lease = (renewTime: string, managedFields: object[]) =>
  leaseFact({ metadata: { managedFields }, spec: { renewTime } }).renewedAt;

test.each(['2026-03-01T12:05:00Z', '2026-03-01T11:55:00Z'])(
  'a renewal stamped %s is dated by its arrival',
  (stamp) => {
    expect(lease(stamp, [wrote('labels', '2020-01-01T00:00:00Z'), wrote('renewTime')])).toBe(
      Date.parse(arrival),
    );
  },
);

test.each([
  ['was only slow to arrive', '2026-03-01T11:59:50Z', [wrote('renewTime')]],
  ['has no record of its arrival', '2026-03-01T11:55:00Z', []],
  ['has two writers', '2026-03-01T11:55:00Z', [wrote('renewTime'), wrote('renewTime')]],
])('a renewal that %s keeps its time', (_, stamp, managedFields) => {
  expect(lease(stamp, managedFields)).toBe(Date.parse(stamp));
});

const later = '2026-03-01T13:00:00Z';
const beat = (type: string, time: string) => ({
  time,
  fieldsV1: { 'f:status': { 'f:conditions': { [`k:{"type":"${type}"}`]: { 'f:lastHeartbeatTime': {} } } } },
});

test('a node that stopped reporting has no clock that is behind, even under one manager', () => {
  const ready = { type: 'Ready', status: 'Unknown', lastHeartbeatTime: arrival, lastTransitionTime: later };
  const fact = nodeFact({
    metadata: { managedFields: [beat('Ready', later)] },
    status: { conditions: [ready] },
  });
  expect([fact.clockOffsetMs, fact.ready?.changedAt]).toEqual([undefined, Date.parse(later)]);
});

test('the heartbeat of a network plugin does not hide the offset', () => {
  const managedFields = [beat('NetworkUnavailable', '2020-01-01T00:00:00Z'), beat('Ready', arrival)];
  const conditions = [{ type: 'Ready', status: 'True', lastHeartbeatTime: later }];
  expect(nodeFact({ metadata: { managedFields }, status: { conditions } }).clockOffsetMs).toBe(3_600_000);
});
