import type { Framework, Reconcile } from './read/framework';
import { means, workersStarted } from './read/wording';

// It logs no start of its sync, and exports no queue. whyz judges its reloads, and not the traffic that it
// serves.
export const ingressNginx: Framework = {
  name: 'ingress-nginx',
  signature: /NGINX Ingress controller|Backend successfully reloaded|Starting NGINX process/,
  metricsPort: 10254,
  election: { standsAgain: true, followers: 'serve' },
  milestones: means(workersStarted(), /^Starting NGINX process$/),
  reconciles: [
    ...means<Reconcile>({ failed: true, wholeLoop: true }, /^Unexpected failure reloading the backend/),
    ...means<Reconcile>({ failed: false, wholeLoop: true }, /^Backend successfully reloaded$/),
  ],
};
