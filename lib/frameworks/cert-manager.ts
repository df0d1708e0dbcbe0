import type { Framework } from './read/framework';
import { means, objectName } from './read/wording';

// It logs no sync and exports no queue. Some versions name neither the loop nor the object in a reconcile
// error.
export const certManager: Framework = {
  name: 'cert-manager',
  signature: /starting cert-manager controller|logger="cert-manager\.controller/,
  metricsPort: 9402,
  milestones: [
    {
      // In lower case only: controller-runtime and the API server library write it with a capital.
      pattern: /^starting controller$/,
      read: ({ fields }) => (fields.controller ? { kind: 'loop-started', loop: fields.controller } : null),
    },
  ],
  reconciles: means({ failed: true }, /^re-queuing item {1,2}due to error processing/),
  origin: ({ fields }) => ({ object: objectName(fields.resource_namespace, fields.resource_name) }),
  metrics: [
    { metric: /^certmanager_controller_sync_call_count$/, by: ['controller'], loop: ['reconciles'] },
    { metric: /^certmanager_controller_sync_error_count$/, by: ['controller'], loop: ['errors'] },
  ],
};
