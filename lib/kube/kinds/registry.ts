import { daemonSet } from './daemon-set';
import { deployment } from './deployment';
import type { WorkloadKind } from './kind';
import { statefulSet } from './stateful-set';

export const workloadKinds: WorkloadKind[] = [deployment, daemonSet, statefulSet];

/** Undefined for a pod that is its own workload. */
export function workloadKind(name: string): WorkloadKind | undefined {
  return workloadKinds.find(({ kind }) => kind === name);
}

export const workloadResources: string[] = workloadKinds.map(({ resource }) => resource);

export const revisionLabels: string[] = [...new Set(workloadKinds.map(({ revisionLabel }) => revisionLabel))];

/** It comes from a CRD. */
export function isCustomKind(name: string): boolean {
  return workloadKinds.some(({ kind, api }) => kind === name && !api.startsWith('/apis/apps/'));
}
