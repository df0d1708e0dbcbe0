import type { V1DaemonSet, V1Deployment, V1ObjectMeta, V1Pod } from '@kubernetes/client-node';
import type { WorkloadFact, WorkloadKind } from '../observations/facts';
import { redact } from '../parse/redact';
import { parseSettings } from '../parse/settings';
import { conditionFact, millisecondsOf, timeOf, type Raw } from './raw';
import { rolloutFact, type RawWorkload } from './rollout';
import type { Selector } from './selector';
import { traitClues, type Clue } from './traits';

export type { RawWorkload };

/** What is kept of every workload, so that it can be judged again without asking the cluster. */
export interface WorkloadSummary {
  fact: Omit<WorkloadFact, 'pickedBecause'>;
  selector: Selector;
  podLabels: Record<string, string>;
  /** Null for a static pod, which cannot have one. */
  serviceAccount: string | null;
  /** `whyz/watch`, from the workload or else its pod template. */
  watch: boolean | null;
  clues: Clue[];
}

type Counts = Pick<WorkloadFact, 'desired' | 'ready' | 'updated' | 'progressDeadlineMs'>;
type Identity = Omit<WorkloadSummary['fact'], keyof Counts | 'conditions'>;

export function summarizeWorkload(kind: Exclude<WorkloadKind, 'Pod'>, object: RawWorkload): WorkloadSummary {
  const { metadata = {}, spec, status } = object;
  const template = spec?.template;
  const identity = identityOf(kind, metadata);
  const conditions = (status?.conditions ?? []).map(conditionFact);
  const labels = { ...metadata.labels, ...template?.metadata?.labels };
  const namesOf = (containers: { name: string }[] = []): string[] => containers.map(({ name }) => name);
  const names = {
    containers: namesOf(template?.spec?.containers),
    initContainers: namesOf(template?.spec?.initContainers),
  };
  const templateSettings = parseSettings(template?.metadata?.annotations ?? {}).settings;
  return {
    fact: {
      conditions,
      rollout: rolloutFact(kind, object),
      template: names,
      ...identity,
      ...countsOf(kind, object),
    },
    selector: spec?.selector ?? {},
    podLabels: template?.metadata?.labels ?? {},
    serviceAccount: template?.spec?.serviceAccountName || 'default',
    watch: identity.settings.watch ?? templateSettings.watch ?? null,
    clues: traitClues(identity.name, labels, template?.spec?.containers ?? []),
  };
}

/** A static pod, or one with no owner, is its own workload. */
export function summarizeLonePod(pod: Raw<V1Pod>): WorkloadSummary {
  const { metadata = {}, spec, status } = pod;
  const identity = identityOf('Pod', metadata);
  const ready = status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
  const counts = { desired: 1, ready: ready ? 1 : 0, updated: 1, progressDeadlineMs: null };
  return {
    // The pod's own fact carries its annotations' errors.
    fact: { ...identity, ...counts, conditions: [], settingErrors: [] },
    selector: {},
    podLabels: metadata.labels ?? {},
    serviceAccount: isMirrorPod(pod) ? null : spec?.serviceAccountName || 'default',
    watch: identity.settings.watch ?? null,
    clues: traitClues(identity.name, metadata.labels ?? {}, spec?.containers ?? []),
  };
}

export function isLonePod(pod: Raw<V1Pod>): boolean {
  if (isMirrorPod(pod)) return true;
  const finished = pod.status?.phase === 'Succeeded';
  return !finished && !pod.metadata?.ownerReferences?.some(({ controller }) => controller);
}

function isMirrorPod(pod: Raw<V1Pod>): boolean {
  return pod.metadata?.annotations?.['kubernetes.io/config.mirror'] !== undefined;
}

function identityOf(kind: WorkloadKind, metadata: Raw<V1ObjectMeta>): Identity {
  const { settings, errors } = parseSettings(metadata.annotations ?? {});
  return {
    uid: metadata.uid ?? '',
    namespace: metadata.namespace ?? '',
    kind,
    name: metadata.name ?? '',
    createdAt: timeOf(metadata.creationTimestamp),
    settings,
    settingErrors: errors.map((error) => redact(error)),
  };
}

function countsOf(kind: WorkloadKind, object: RawWorkload): Counts {
  if (kind === 'DaemonSet') {
    const { status } = object as Raw<V1DaemonSet>;
    return {
      desired: status?.desiredNumberScheduled ?? 0,
      ready: status?.numberReady ?? 0,
      updated: status?.updatedNumberScheduled ?? 0,
      progressDeadlineMs: null,
    };
  }
  // A StatefulSet counts with the same fields, and has no deadline.
  const { spec, status }: Raw<V1Deployment> = object;
  return {
    desired: spec?.replicas ?? 1,
    ready: status?.readyReplicas ?? 0,
    updated: status?.updatedReplicas ?? 0,
    progressDeadlineMs: millisecondsOf(spec?.progressDeadlineSeconds),
  };
}
