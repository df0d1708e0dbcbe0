import { formatDuration } from '../../../lib/text/format';
import type { Moment } from '../../feed/feed';
import { LiveFeed } from '../../feed/live-feed';
import { watchCluster, type ClusterWatch } from '../../feed/watch-cluster';
import { growHeapQuickly } from '../../system/heap';
import { CommandError } from '../invocation';
import type { ClusterSource } from '../source';

const patienceMs = 180_000;

/** Watches the cluster until every pod found was examined once. Null when `signal` aborts first. */
export function listOnce(
  { onObservation, ...scope }: ClusterSource['scope'] & Partial<Pick<ClusterWatch, 'onObservation'>>,
  signal: AbortSignal,
  feed: LiveFeed = new LiveFeed(),
): Promise<Moment | null> {
  growHeapQuickly();
  const finished = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  return new Promise<Moment | null>((resolve, reject) => {
    const tooSlow = `Reading the controllers took over ${formatDuration(patienceMs)}. Narrow it with -n or KIND/NAME.`;
    timer = setTimeout(() => reject(new CommandError(tooSlow)), patienceMs);
    signal.addEventListener('abort', () => resolve(null), { signal: finished.signal });
    if (signal.aborted) return resolve(null);

    watchCluster(feed, {
      ...scope,
      oneOff: true,
      signal: finished.signal,
      onObservation: (observation) => {
        onObservation?.(observation);
        if (observation.type === 'surveyed') resolve(feed.current());
        if (observation.type === 'disconnected') {
          reject(new CommandError(`${observation.cluster}: ${observation.reason}`));
        }
      },
    }).catch(reject);
  }).finally(() => {
    clearTimeout(timer);
    finished.abort();
  });
}
