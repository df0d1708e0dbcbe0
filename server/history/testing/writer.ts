// Stores the sample recording, says so once it is written, and goes on writing until it is killed.
import { sampleRecording } from '../../testing/sample-recording';
import { Keeper } from '../keeper';

const keeper = await Keeper.start({
  path: process.argv[2] ?? null,
  cluster: 'test',
  namespaces: [],
  warn: console.error,
});
for (const observation of sampleRecording().observations)
  keeper.feed.apply({ ...observation, at: Date.now() });
keeper.tick(Date.now());
console.log('written');
setInterval(() => {
  keeper.feed.apply({ type: 'connected', at: Date.now(), cluster: 'test' });
  keeper.tick(Date.now());
}, 5);
