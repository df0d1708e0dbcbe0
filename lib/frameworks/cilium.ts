import type { Framework, Milestone } from './read/framework';
import { means, syncTimedOut, workersStarted } from './read/wording';

const runs = /^cilium_(controllers)_runs_total$/;

// Recent agents log no end to their sync, so whyz takes the end of their initialization for it. Metrics are
// off by default in the agent. Failed runs of its internal controllers are logged only at debug level.
export const cilium: Framework = {
  name: 'Cilium',
  signature: /\bsubsys=(?:hive|daemon|k8s-watcher|cilium-operator)/,
  milestones: [
    ...means<Milestone>(
      { kind: 'sync-started', loop: 'CRDs', endIsLogged: true },
      /^Waiting until all Cilium CRDs are available$/,
    ),
    ...means<Milestone>(
      { kind: 'sync-finished', loop: 'CRDs' },
      /^All Cilium CRDs have been found and are available$/,
    ),
    ...means<Milestone>({ kind: 'sync-started', loop: null }, /^Waiting until all pre-existing resources /),
    ...means<Milestone>(
      { kind: 'sync-finished', loop: null },
      /^All pre-existing resources .{0,60}have been received/,
    ),
    ...means(syncTimedOut(), /^Timed out waiting for pre-existing resources/),
    ...means(workersStarted(), /^Daemon initialization completed$/),
    ...means<Milestone>({ kind: 'lease-acquired', lease: null }, /^Leading the operator HA deployment$/),
  ],
  metrics: [
    { metric: runs, where: { status: /^success$/ }, loop: ['reconciles'] },
    { metric: runs, where: { status: /^fail/ }, loop: ['reconciles', 'errors'] },
  ],
};
