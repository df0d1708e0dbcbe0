// Stores the sample recording, says so once it is written, and goes on writing until it is killed.
import { sampleRecording } from '../../testing/sample-recording';
import { HistoryWriter } from '../writer';

const writer = await HistoryWriter.start({
  path: process.argv[2] ?? null,
  cluster: 'test',
  namespaces: [],
  warn: console.error,
});
for (const observation of sampleRecording().observations)
  writer.feed.apply({ ...observation, at: Date.now() });
writer.tick(Date.now());
console.log('written');
setInterval(() => {
  writer.feed.apply({ type: 'connected', at: Date.now(), cluster: 'test' });
  writer.tick(Date.now());
}, 5);
