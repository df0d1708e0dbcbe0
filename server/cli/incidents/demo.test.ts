import { expect, test } from 'vitest';
import { incidentFor, incidentRecordSchema } from '../../../lib/incident/record';
import { replayIncidents } from '../../../lib/incident/replay';
import { ClusterModel } from '../../../lib/present/cluster-model';
import { allRights } from '../../../lib/view/rights';
import { demoPath } from '../../recording/demo';
import { readRecording } from '../../recording/read';

const { header, observations } = await readRecording(demoPath);
const replay = replayIncidents(observations, header.endsAt);
let next = replay.next();
while (!next.done) next = replay.next();
const records = next.value;

test('each controller of the demo that is in trouble has one incident, and the mended one has ended', () => {
  expect(new Set(records.map(({ key }) => key)).size).toBe(records.length);
  expect(records.filter(({ to }) => to !== null)).toMatchObject([
    { name: 'invoice-operator', causes: { full: { id: 'rbac-denied' } }, ending: { how: 'recovered' } },
  ]);
  expect(records.filter(({ beganUnobserved }) => beganUnobserved)).toEqual([]);
});

test.each(records)('$name shows its cause at its worst moment, to each viewer', (record) => {
  const model = new ClusterModel();
  for (const observation of observations) if (observation.at <= record.worstAt) model.apply(observation);
  const stored = incidentRecordSchema.parse(JSON.parse(JSON.stringify(record)));
  const withoutLogs = {
    everywhere: 'nothing',
    namespaces: new Map([[record.namespace, 'pods' as const]]),
  } as const;
  for (const rights of [allRights, withoutLogs]) {
    const detail = model.detail(record.key, null, record.worstAt, rights);
    expect(detail?.verdict).toBe(record.verdict);
    expect(incidentFor(stored, rights)?.cause).toEqual(detail?.cause ?? detail?.warnings[0]);
  }
});
