import type { Framework, Milestone } from './read/framework';
import { means } from './read/wording';

export const coreDns: Framework = {
  name: 'CoreDNS',
  limits:
    'It logs no end to its sync, so whyz takes its being Ready for that. whyz does not judge the queries that it answers.',
  signature: /\bplugin\/(?:kubernetes|ready): |^CoreDNS-\d/,
  metricsPort: 9153,
  milestones: [
    ...means<Milestone>({ kind: 'probe-echo' }, /^(?:Still waiting on|Plugins not ready): "/),
    ...means<Milestone>({ kind: 'sync-started', loop: null }, /^waiting for Kubernetes API\b/i),
  ],
  // One line for each query that an upstream server did not answer.
  phrases: { survivable: /^\d \S{1,255}\. [A-Z]{1,6}: / },
};
