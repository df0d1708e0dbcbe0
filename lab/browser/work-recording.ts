import { loopStarted, reconcileFailed, retry, scrape } from '../../lib/rules/work/testing/operator';
import { forbidden, watchFailed } from '../../lib/testing/lines';
import type { Recording } from '../../server/recording/format';
import { recordFakes } from './fake-recording';

/** Two controllers that are Ready: one reconciles nothing, and one has a bad object and a finding that was accepted. */
export const workRecording: Recording = recordFakes(32, (begin) => {
  const denied = forbidden('secrets', 'create', 'in the namespace "shop"');
  const broken = begin({ name: 'db-operator', ready: 1 });
  const failing = broken
    .pod()
    .start()
    .ready()
    .log(...loopStarted());
  const errors = ['orders', 'carts', 'stock', 'users'].map((name) => reconcileFailed(name, denied));
  retry(broken, failing, errors, (tries) => scrape(broken, failing, { cluster: [0, 4 * tries] }));

  const settings = { ignore: [{ id: 'degraded', subject: 'VolumeSnapshot' }] };
  const sound = begin({ uid: 'workload-2', name: 'cache-operator', ready: 1, settings });
  const working = sound
    .pod('cache-operator-a')
    .start()
    .ready()
    .log(...loopStarted());
  const lines = [
    reconcileFailed('sessions', 'spec.replicas: 4 is not odd, so the cluster could not elect a primary'),
    watchFailed('VolumeSnapshot', 'the server could not find the requested resource'),
  ];
  retry(sound, working, lines, (tries) => scrape(sound, working, { cluster: [9 * tries, tries] }));
});
