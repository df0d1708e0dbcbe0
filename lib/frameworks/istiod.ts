import type { Framework, Milestone } from './read/framework';
import { means, sourceFailing, syncTimedOut, TYPE, workersStarted } from './read/wording';

const handlingFailed = /^error handling (\S{1,320}), (?:retrying|and retry budget exceeded)/;

// Its queue metrics are off unless ISTIO_ENABLE_CONTROLLER_QUEUE_METRICS is set. It says nothing of a CRD
// that is absent, or of a reconcile that succeeds. whyz does not judge its pushes to proxies.
export const istiod: Framework = {
  name: 'istiod',
  signature:
    /\bIstiod (?:admin server|Server)|All controller caches have been synced|leader election lock (?:obtained|lost)/,
  metricsPort: 15014,
  election: { standsAgain: true, followers: 'serve' },
  milestones: [
    ...means<Milestone>(
      { kind: 'sync-started', loop: null, endIsLogged: true },
      /^Waiting for caches to be synced$/,
    ),
    {
      pattern: /^(waiting for sync\.\.\.|sync complete)\s+name=(.{1,100}?) attempt=/,
      read: (_, [, words, source = '']) =>
        words === 'sync complete'
          ? { kind: 'source-listed', source }
          : { kind: 'source-started', loop: null, source },
    },
    ...means(workersStarted(), /^All (?:controller )?caches have been synced up in /),
    ...means(syncTimedOut(), /^Failed waiting for cache sync$/),
    {
      pattern: new RegExp(String.raw`^watch error in cluster \S{1,100}: failed to list ${TYPE}: (.*)`),
      read: (_, [, type, error = '']) => sourceFailing(type, error),
    },
  ],
  reconciles: means({ failed: true }, handlingFailed),
  origin: ({ message }) => {
    const object = handlingFailed.exec(message)?.[1];
    return object ? { object, loop: /\scontroller=([^=]{1,100})$/.exec(message)?.[1] } : null;
  },
  metrics: [{ metric: /^pilot_worker_queue_depth$/, by: ['queueID'], queue: 'depth' }],
};
