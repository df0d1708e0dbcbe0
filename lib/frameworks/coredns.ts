import type { Framework, Milestone } from './read/framework';
import { means } from './read/wording';

// It logs no end to its sync, so whyz takes its being Ready for that. A query that it cannot forward shows
// only if the errors plugin is on.
export const coreDns: Framework = {
  name: 'CoreDNS',
  signature: /\bplugin\/(?:kubernetes|ready): |^CoreDNS-\d/,
  metricsPort: 9153,
  milestones: [
    ...means<Milestone>({ kind: 'probe-echo' }, /^(?:Still waiting on|Plugins not ready): "/),
    ...means<Milestone>({ kind: 'sync-started', loop: null }, /^waiting for Kubernetes API\b/i),
  ],
};
