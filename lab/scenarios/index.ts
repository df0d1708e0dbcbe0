// `npm run lab` installs the default form of each. Between them they log in every format.
export type { OperatorOptions } from './builders/operator-options';
export type { Scenario } from './builders/scenario';
export { coreDns } from './core-dns';
export { failingCheck } from './failing-check';
export { kubeControllerManager } from './kube-controller-manager';
export { kubeScheduler } from './kube-scheduler';
export { longBacklog } from './long-backlog';
export { loopbackMetrics } from './loopback-metrics';
export { missingCrd } from './missing-crd';
export { missingPermission } from './missing-permission';
export { oomKilled } from './oom-killed';
export { panicking } from './panicking';
export { probeKilled } from './probe-killed';
export { securedMetrics } from './secured-metrics';
export { soundController } from './sound-controller';
export { webApplication } from './web-application';
