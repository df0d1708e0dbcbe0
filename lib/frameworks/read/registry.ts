import { certManager } from '../cert-manager';
import { cilium } from '../cilium';
import { clientGo } from '../client-go';
import { controllerRuntime } from '../controller-runtime';
import { coreDns } from '../coredns';
import { ingressNginx } from '../ingress-nginx';
import { istiod } from '../istiod';
import { javaOperatorSdk } from '../java-operator-sdk';
import { knative } from '../knative';
import { kopf } from '../kopf';
import { kubeControllerManager } from '../kube-controller-manager';
import { kubeRs } from '../kube-rs';
import { kubeScheduler } from '../kube-scheduler';
import { kubeStateMetrics } from '../kube-state-metrics';
import { kubeOps } from '../kubeops';
import { libraryGo } from '../library-go';
import { prometheusOperator } from '../prometheus-operator';
import type { Framework, Phrases } from './framework';

/** The first wording that matches wins, so a library comes after all that stand on it. */
export const frameworks: Framework[] = [
  certManager,
  cilium,
  coreDns,
  ingressNginx,
  istiod,
  javaOperatorSdk,
  knative,
  kopf,
  kubeControllerManager,
  kubeOps,
  kubeRs,
  kubeScheduler,
  kubeStateMetrics,
  libraryGo,
  prometheusOperator,
  controllerRuntime,
  clientGo,
];

/** Any framework's words for this, in any case. */
export function phrase(name: keyof Phrases): RegExp {
  return new RegExp(frameworks.flatMap(({ phrases }) => phrases?.[name]?.source ?? []).join('|'), 'i');
}

const anySignature = new RegExp(frameworks.flatMap(({ signature }) => signature?.source ?? []).join('|'));

/** The framework that a raw line gives away. */
export function frameworkOf(text: string): Framework | null {
  if (!anySignature.test(text)) return null;
  return frameworks.find(({ signature }) => signature?.test(text)) ?? null;
}
