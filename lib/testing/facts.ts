import type { ContainerFact, PodFact, ProbeFact, WorkloadFact } from '../observations/facts';
import type { RolloutFact } from '../observations/rollout';

/** When every fake cluster begins. */
export const epoch = Date.UTC(2026, 2, 14, 3, 0, 0);

export function workloadFact(change: Partial<WorkloadFact> = {}): WorkloadFact {
  return {
    uid: 'workload-1',
    namespace: 'db',
    kind: 'Deployment',
    name: 'db-operator',
    createdAt: epoch,
    pickedBecause: ['Its service account may watch pods.'],
    desired: 1,
    ready: 0,
    updated: 1,
    conditions: [],
    progressDeadlineMs: 600_000,
    template: { containers: ['manager'], initContainers: [] },
    settings: {},
    settingErrors: [],
    ...change,
  };
}

/** With no change, a finished rollout of one pod. */
export function rolloutFact(change: Partial<RolloutFact> = {}): RolloutFact {
  return {
    generation: 2,
    observedGeneration: 2,
    total: 1,
    available: 1,
    paused: false,
    strategy: 'RollingUpdate',
    partition: 0,
    progressedAt: null,
    manager: null,
    ...change,
  };
}

export function probeFact(change: Partial<ProbeFact> = {}): ProbeFact {
  const http = { scheme: 'http', port: 8081, path: '/healthz' } as const;
  return { http, initialDelayMs: 0, periodMs: 5000, timeoutMs: 1000, failureThreshold: 3, ...change };
}

export function containerFact(change: Partial<ContainerFact> = {}): ContainerFact {
  return {
    name: 'manager',
    role: 'main',
    image: 'registry.example/db-operator:1.0',
    args: ['/manager'],
    ports: [],
    probes: { startup: null, liveness: null, readiness: null },
    memoryLimitBytes: null,
    hostPaths: [],
    runAs: { user: null, nonRoot: false },
    ready: false,
    restartCount: 0,
    state: { kind: 'waiting', reason: 'ContainerCreating', message: null },
    lastState: null,
    ...change,
  };
}

export function podFact(name: string, change: Partial<PodFact> = {}): PodFact {
  return {
    uid: `uid-${name}`,
    namespace: 'db',
    name,
    node: 'node-a',
    ip: '10.244.0.7',
    hostNetwork: false,
    pidNamespace: 'container',
    serviceAccount: 'db-operator',
    revision: 'r1',
    createdAt: epoch,
    deletingSince: null,
    phase: 'Running',
    reason: null,
    message: null,
    conditions: [],
    containers: [],
    settings: {},
    settingErrors: [],
    ...change,
  };
}
