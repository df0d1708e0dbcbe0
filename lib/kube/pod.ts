import type { V1Pod } from '@kubernetes/client-node';
import type { ContainerFact, Endpoint, PodFact } from '../observations/facts';
import { redact } from '../parse/redact';
import { parseSettings } from '../parse/settings';
import { isLoopback, parseAddress } from './address';
import { containerFacts, probePort } from './container';
import { conditionFact, textOf, timeOf, type Raw } from './raw';
import { flagClues } from './traits';
import { revisionLabels } from './kinds/registry';

/** A pod's fact, and what else the collector needs in order to place and reach it. */
export interface WatchedPod {
  fact: PodFact;
  labels: Record<string, string>;
  owner: { kind: string; name: string; uid: string } | null;
  /** The kubelet's own UID for a static pod. Its events carry this, not the mirror pod's. */
  staticUid: string | null;
  /** From the `prometheus.io/*` annotations. */
  scrape: Endpoint | null;
  /** Ports that the kubelet probes on loopback. */
  loopbackPorts: number[];
}

export function summarizePod(pod: Raw<V1Pod>): WatchedPod {
  const fact = podFact(pod);
  const annotations = pod.metadata?.annotations ?? {};
  const owner = pod.metadata?.ownerReferences?.find(({ controller }) => controller);
  return {
    fact,
    labels: pod.metadata?.labels ?? {},
    owner: owner ? { kind: owner.kind, name: owner.name, uid: owner.uid } : null,
    staticUid: annotations['kubernetes.io/config.mirror'] ?? null,
    scrape: scrapeEndpoint(annotations),
    loopbackPorts: (pod.spec?.containers ?? []).flatMap((container) =>
      [container.readinessProbe, container.livenessProbe, container.startupProbe]
        .filter((probe) => isLoopback(probe?.httpGet?.host ?? ''))
        .flatMap((probe) => probePort(container, probe) ?? []),
    ),
  };
}

function podFact(pod: Raw<V1Pod>): PodFact {
  const { metadata = {}, spec, status = {} } = pod;
  const { settings, errors } = parseSettings(metadata.annotations ?? {});
  const containers = containerFacts(pod);
  // The API's timestamp is the end of the grace period.
  const deadline = timeOf(metadata.deletionTimestamp);
  return {
    uid: metadata.uid ?? '',
    namespace: metadata.namespace ?? '',
    name: metadata.name ?? '',
    node: spec?.nodeName || null,
    ip: status.podIP || null,
    hostNetwork: spec?.hostNetwork ?? false,
    pidNamespace: spec?.hostPID ? 'node' : spec?.shareProcessNamespace ? 'pod' : 'container',
    isStatic: metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined,
    serviceAccount: spec?.serviceAccountName || 'default',
    revision: revisionLabels.map((label) => metadata.labels?.[label]).find(Boolean) ?? null,
    createdAt: timeOf(metadata.creationTimestamp),
    deletingSince: deadline === null ? null : deadline - (metadata.deletionGracePeriodSeconds ?? 0) * 1000,
    phase: status.phase ?? 'Pending',
    reason: textOf(status.reason),
    message: textOf(status.message),
    conditions: (status.conditions ?? []).map(conditionFact),
    containers,
    primaryContainer: primaryOf(
      containers,
      metadata.annotations?.['kubectl.kubernetes.io/default-container'],
    ),
    settings,
    settingErrors: errors.map((error) => redact(error)),
  };
}

function primaryOf(containers: ContainerFact[], declared: string | undefined): string | undefined {
  const main = containers.filter(({ role }) => role === 'main');
  const primary =
    main.find(({ name }) => name === declared) ??
    main.find(({ args }) => flagClues(args).length > 0) ??
    main[0];
  return primary?.name;
}

function scrapeEndpoint(annotations: Record<string, string>): Endpoint | null {
  const address = parseAddress(annotations['prometheus.io/port'] ?? '');
  if (address === null) return null;
  const path = annotations['prometheus.io/path'] ?? '';
  return {
    scheme: annotations['prometheus.io/scheme'] === 'https' ? 'https' : 'http',
    port: address.port,
    path: /^\/[\w./-]*$/.test(path) ? path : '/metrics',
  };
}
