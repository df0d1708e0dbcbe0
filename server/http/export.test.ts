import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { Player } from '../feed/player';
import { sampleKey, sampleRecording, startsAt, workloadAt } from '../testing/sample-recording';
import { exportReply } from './export';

const recording = sampleRecording();
recording.header.cluster = '../pröd"\r\nX: 1';
recording.observations.push(workloadAt(startsAt, 'net', 'other'));
const feed = new Player(recording, false);

it('is a download with a plain name, whatever the cluster is called', async () => {
  const { headers, body } = await exportReply(feed, '/api/export');
  expect(headers).toEqual({
    'Content-Disposition': 'attachment; filename="whyz-pr-d-X-1-20260101T030100Z.whyz"',
  });
  expect(gunzipSync(body).toString()).toContain('"other"');
});

it('holds only the controller that was asked for', async () => {
  const { body } = await exportReply(feed, `/api/export?controller=${encodeURIComponent(sampleKey)}`);
  expect(gunzipSync(body).toString()).toContain('loading the inventory');
  expect(gunzipSync(body).toString()).not.toContain('"other"');
  expect((await exportReply(feed, '/api/export?controller=a/b/c')).status).toBe(404);
});
