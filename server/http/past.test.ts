import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import type { IncidentReport } from '../../lib/view/incident';
import { Player } from '../feed/player';
import type { Report } from '../feed/report';
import { demoPath } from '../recording/demo';
import type { Recording } from '../recording/format';
import { readRecording } from '../recording/read';
import { sampleKey, sampleRecording, startsAt, workloadAt } from '../testing/sample-recording';
import { Assets } from './assets';
import { startServer } from './server';

async function serve(recording: Recording) {
  const options = { assets: new Assets('/absent', ''), host: '127.0.0.1', port: 0 };
  const server = await startServer({
    ...options,
    onError: (error) => expect.fail(String(error)),
    feed: new Player(recording, false),
  });
  onTestFinished(() => server.close());
  return (path: string) => fetch(server.url + path);
}

const unpacked = async (response: Response) => gunzipSync(await response.arrayBuffer()).toString();
const iso = (time: number) => new Date(time).toISOString();

const sample = sampleRecording();
sample.header.cluster = '../pröd"\r\nX: 1';
sample.observations.push(workloadAt(startsAt, 'net', 'other'));
const demo = await readRecording(demoPath);

it('an export is a download with a plain name, whatever the cluster is called', async () => {
  const response = await (await serve(sample))('/api/export');
  expect(response.headers.get('Content-Disposition')).toBe(
    'attachment; filename="whyz-pr-d-X-1-20260101T030100Z.whyz"',
  );
  expect(await unpacked(response)).toContain('"other"');
});

it('an export holds only the controller that was asked for, and opens at the moment', async () => {
  const get = await serve(sample);
  const text = await unpacked(await get(`/api/export?controller=${sampleKey}&at=${iso(startsAt + 7000)}`));
  expect(text).toContain('loading the inventory');
  expect(text).toContain(`"opensAt":${startsAt + 7000}`);
  expect(text).not.toContain('"other"');
  expect((await get('/api/export?controller=a/b/c')).status).toBe(404);
});

it('the worst moment of each incident shows its cause', async () => {
  const get = await serve(demo);
  const { incidents } = (await (await get('/api/incidents')).json()) as IncidentReport;
  const failures = incidents.filter(({ verdict }) => verdict === 'failing');
  expect(failures.length).toBeGreaterThan(3);
  for (const { key, worstAt, cause } of failures) {
    const { now, controllers } = (await (await get(`/api/controllers?at=${iso(worstAt)}`)).json()) as Report;
    expect([now, controllers.find((entry) => entry.key === key)?.cause?.id]).toEqual([worstAt, cause.id]);
    const detail: unknown = await (await get(`/api/controllers/${key}?at=${iso(worstAt)}`)).json();
    expect(detail).toMatchObject({ cause: { id: cause.id } });
  }
});

it.each([
  ['/api/controllers?at=yesterday', 'RFC 3339'],
  ['/api/controllers?at=', 'RFC 3339'],
  ['/api/controllers?at=2026-01-01T03:00:10', 'RFC 3339'],
  ['/api/controllers?at=2020-01-01T00:00:00Z', 'The recording runs from'],
  ['/api/incidents?since=long', 'duration'],
  ['/api/incidents?since=2026-01-01T00:00:00Z&until=2020-01-01T00:00:00Z', 'must come before'],
])('%s is refused', async (path, reason) => {
  const response = await (await serve(sample))(path);
  expect([response.status, await response.json()]).toEqual([400, { error: expect.stringContaining(reason) }]);
});
