import type { Framework } from './read/framework';

/** It waits for no informer, and serves each kind as that arrives. It has no queue and no reconciles. */
export const kubeStateMetrics: Framework = {
  name: 'kube-state-metrics',
  signature: /Starting kube-state-metrics/,
  milestones: [
    {
      pattern: /^Active resources$/,
      read: ({ fields }) => ({
        kind: 'workers-started',
        loop: null,
        workers: null,
        kinds: fields.activeStoreNames?.split(',').length ?? Infinity,
      }),
    },
    {
      pattern: /^Started kube-state-metrics self metrics server$/,
      read: ({ fields }) => ({
        kind: 'server-started',
        server: 'metrics',
        address: fields.telemetryAddress ?? null,
      }),
    },
  ],
  phrases: { exits: /^Failed to run kube-state-metrics/ },
};
