import type { LogRecord } from '../parse/log/record';
import type { Framework, Milestone } from './read/framework';
import { means, syncTimedOut } from './read/wording';

const LOOP = 'knative.dev/controller';

function started({ fields }: LogRecord): Milestone {
  const [, group, kind] = /^(?:(.*)\.)?(\w+)$/.exec(fields['knative.dev/kind'] ?? '') ?? [];
  const loop = fields[LOOP] ?? fields.controller ?? null;
  return {
    kind: 'workers-started',
    loop,
    workers: null,
    ...(kind && { reconciles: { kind, group: group ?? '' } }),
  };
}

// Tekton stands on it too. It waits for all informers at once, without naming them and without a timeout.
// Its metrics are off until config-observability sets the protocol to prometheus.
export const knative: Framework = {
  name: 'Knative',
  signature: /"knative\.dev\/(?:pod|controller)": ?"|\bsharedmain\/main\.go:\d/,
  metricsPort: 9090,
  logsEveryReconcile: true,
  election: { standsAgain: true, followers: 'share' },
  milestones: [
    // Only its shared main logs this, and that always logs the end.
    ...means<Milestone>(
      { kind: 'sync-started', loop: null, endIsLogged: true },
      /^Starting configmap watcher\.\.\.$/,
    ),
    ...means<Milestone>({ kind: 'sync-started', loop: null }, /^Starting informers\.\.\.$/),
    ...means<Milestone>({ kind: 'sync-finished', loop: null }, /^Starting controllers\.\.\.$/),
    ...means(syncTimedOut(), /^Failed to start informers: failed to wait for cache at index/),
    { pattern: /^Started workers$/, read: started },
  ],
  reconciles: [
    ...means({ failed: true }, /^Reconcile error\b/),
    ...means({ failed: false }, /^Reconcile succeeded\b/),
  ],
  origin: ({ fields }) => ({ loop: fields[LOOP], object: fields['knative.dev/key'] }),
  metrics: [
    { metric: /^kn_workqueue_process_duration_seconds_count$/, by: ['name'], queue: 'workCount' },
    { metric: /^kn_workqueue_process_duration_seconds_sum$/, by: ['name'], queue: 'workSeconds' },
    { metric: /_work_queue_depth$/, by: ['reconciler'], queue: 'depth' },
    { metric: /_reconcile_count$/, by: ['reconciler'], where: { success: /^true$/ }, loop: ['reconciles'] },
    {
      metric: /_reconcile_count$/,
      by: ['reconciler'],
      where: { success: /^false$/ },
      loop: ['reconciles', 'errors'],
    },
  ],
  phrases: { packages: /^knative\.dev\/pkg[/.]/ },
};
