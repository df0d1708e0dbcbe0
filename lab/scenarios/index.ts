import type { Lab } from '../cluster/lab';
import type { Scenario } from './builders/scenario';
import { coreDns } from './core-dns';
import { failingCheck } from './failing-check';
import { kubeControllerManager } from './kube-controller-manager';
import { kubeScheduler } from './kube-scheduler';
import { longBacklog } from './long-backlog';
import { loopbackMetrics } from './loopback-metrics';
import { missingCrd } from './missing-crd';
import { missingPermission } from './missing-permission';
import { oomKilled } from './oom-killed';
import { panicking } from './panicking';
import { probeKilled } from './probe-killed';
import { securedMetrics } from './secured-metrics';
import { soundController } from './sound-controller';
import { webApplication } from './web-application';

export type { OperatorOptions } from './builders/operator-options';
export type { Scenario } from './builders/scenario';
export {
  coreDns,
  failingCheck,
  kubeControllerManager,
  kubeScheduler,
  longBacklog,
  loopbackMetrics,
  missingCrd,
  missingPermission,
  oomKilled,
  panicking,
  probeKilled,
  securedMetrics,
  soundController,
  webApplication,
};

/** The default form of each scenario. Between them they log in every format. */
function defaultScenarios(): Scenario[] {
  return [
    soundController(),
    missingPermission(),
    missingCrd(),
    panicking(),
    failingCheck(),
    oomKilled(),
    probeKilled(),
    securedMetrics(),
    loopbackMetrics(),
    webApplication(),
    kubeControllerManager(),
    kubeScheduler(),
    coreDns(),
    longBacklog(),
  ];
}

/** Installs them one at a time, so that on a small machine their starts do not starve each other. */
export async function installScenarios(lab: Lab): Promise<Scenario[]> {
  const scenarios = defaultScenarios();
  for (const scenario of scenarios) await scenario.install(lab);
  return scenarios;
}
