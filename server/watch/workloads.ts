import type { V1Pod } from '@kubernetes/client-node';
import type { ConfiguredWorkload } from '../../lib/kube/configured';
import type { Raw } from '../../lib/kube/raw';
import {
  isLonePod,
  summarizeLonePod,
  summarizeWorkload,
  type WorkloadSummary,
} from '../../lib/kube/workload';
import type { RawWorkload } from '../../lib/kube/kinds/kind';
import type { Context } from '../collect/context';
import { watchResource } from './watch';
import { isCustomKind, revisionLabels, workloadKinds } from '../../lib/kube/kinds/registry';

export interface Selection {
  /** Empty for all. */
  namespaces: string[];
  /** Takes every workload, controller or not. */
  all: boolean;
  /** Takes just this workload, controller or not. */
  only?: { kind: string | null; name: string };
  /** Also reads the logs of workloads whose accounts have no roles, as a controller that has lost them. */
  withoutRoles?: boolean;
  /** Settings for workloads that lack the annotations. */
  config?: ConfiguredWorkload[];
}

export interface WorkloadListener {
  upsert(workload: WorkloadSummary): void;
  remove(uid: string, why: 'deleted' | 'unwatched'): void;
}

/** Static pods have no label of their own, but the server can leave out the pods of workloads and jobs. */
const NO_WORKLOAD_LABELS = [...revisionLabels, 'job-name'].map((label) => `!${label}`).join();

/** The namespaces to list in; null stands for the whole cluster. */
export function scopesOf({ namespaces }: Selection): (string | null)[] {
  return namespaces.length === 0 ? [null] : [...new Set(namespaces)];
}

export function watchWorkloads(
  context: Context,
  selection: Selection,
  listener: WorkloadListener,
  signal: AbortSignal,
): void {
  const { only, namespaces } = selection;
  const wanted = (kind: string): boolean => !only?.kind || only.kind.toLowerCase() === kind.toLowerCase();
  const common = {
    fieldSelector: only && `metadata.name=${only.name.replace(/[\\,=]/g, '\\$&')}`,
    awaitedAs: 'list' as const,
    signal,
    onDelete: ({ uid }: { uid: string }): void => listener.remove(uid, 'deleted'),
  };

  for (const { kind, resource } of workloadKinds.filter(({ kind }) => wanted(kind))) {
    for (const namespace of scopesOf(selection)) {
      const onUpsert = (object: RawWorkload): void => listener.upsert(summarizeWorkload(kind, object));
      watchResource(context, { ...common, resource, namespace, onUpsert, optional: isCustomKind(kind) });
    }
  }

  if (!wanted('Pod')) return;
  const podNamed = Boolean(only?.kind);
  for (const namespace of podNamed || namespaces.length > 0 ? scopesOf(selection) : ['kube-system']) {
    watchResource<Raw<V1Pod>>(context, {
      ...common,
      resource: 'pods',
      namespace,
      labelSelector: podNamed ? undefined : NO_WORKLOAD_LABELS,
      fromCache: only === undefined && namespace === 'kube-system',
      optional: only !== undefined && !podNamed,
      onUpsert(pod): void {
        if (podNamed || isLonePod(pod)) listener.upsert(summarizeLonePod(pod));
        else listener.remove(pod.metadata?.uid ?? '', 'unwatched');
      },
    });
  }
}
