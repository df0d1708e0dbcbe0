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
