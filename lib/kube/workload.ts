import type { V1ObjectMeta, V1Pod } from '@kubernetes/client-node';
import type { WorkloadFact } from '../observations/facts';
import { redact } from '../parse/redact';
import { parseSettings } from '../parse/settings';
import { conditionFact, timeOf, type Raw } from './raw';
import type { RawWorkload } from './kinds/kind';
import { workloadKind } from './kinds/registry';
import { managerOf } from './manager';
import type { Selector } from './selector';
import { traitClues, type Clue } from './traits';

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

export function summarizeWorkload(kind: string, object: RawWorkload): WorkloadSummary {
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
      template: names,
      ...identity,
      ...progressOf(kind, object),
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

function identityOf(kind: string, metadata: Raw<V1ObjectMeta>): Identity {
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

function progressOf(kind: string, object: RawWorkload): Counts & Pick<WorkloadFact, 'rollout'> {
  const { metadata = {}, status } = object;
  const read = workloadKind(kind)?.readStatus(object);
  if (!read) throw new Error(`${kind} is no kind of workload.`);
  const { desired, ready, updated, total, available, strategy, progressDeadlineMs = null } = read;
  const rollout: WorkloadFact['rollout'] = {
    ...{ generation: metadata.generation ?? 0, observedGeneration: Number(status?.observedGeneration) || 0 },
    ...{ total, available, paused: false, partition: 0, progressedAt: null, ...read.rollout },
    strategy: strategy === 'Recreate' || strategy === 'OnDelete' ? strategy : 'RollingUpdate',
    manager: managerOf(kind, metadata),
  };
  return { desired, ready, updated, progressDeadlineMs, rollout };
}
