import type { Framework, Milestone } from './read/framework';
import { means } from './read/wording';

const attempts = /^(scheduler)_schedule_attempts_total$/;

// It logs no end to its sync, so whyz takes the start of its election for that. A pod that fits no node is
// no failure of the scheduler. Its metrics need a token.
export const kubeScheduler: Framework = {
  name: 'kube-scheduler',
  signature: /Starting Kubernetes Scheduler/,
  election: { afterSync: true },
  milestones: [
    ...means<Milestone>({ kind: 'sync-started', loop: 'scheduler' }, /^Starting Kubernetes Scheduler$/),
    ...means<Milestone>({ kind: 'shutdown' }, /^Requested to terminate, exiting$/),
  ],
  reconciles: [
    ...means({ failed: true }, /^Error scheduling pod; retrying/),
    ...means({ failed: false }, /^Successfully bound pod to node$/),
  ],
  metrics: [
    { metric: /^scheduler_pending_pods$/, by: ['queue'], queue: 'depth', feeds: 'scheduler' },
    { metric: attempts, where: { result: /^scheduled$/ }, loop: ['reconciles'] },
    { metric: attempts, where: { result: /^error$/ }, loop: ['reconciles', 'errors'] },
  ],
};
