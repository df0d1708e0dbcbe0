import type { Applied } from '../../../lib/kube/applied';
import { withConfig } from '../../../lib/kube/configured';
import { GrantIndex } from '../../../lib/kube/grants';
import { judgeWorkload } from '../../../lib/kube/judgement';
import type { RawWorkload } from '../../../lib/kube/kinds/kind';
import { workloadKinds } from '../../../lib/kube/kinds/registry';
import { summarizeWorkload, type WorkloadSummary } from '../../../lib/kube/workload';
import type { WorkloadFact } from '../../../lib/observations/facts';
import { Unread, type ClusterReads } from '../../check/cluster-reads';
import { readPolicies } from '../../check/policies';
import type { ClusterSource } from '../source';

export function workloadsIn(applied: Applied, { config = [] }: ClusterSource['scope']): WorkloadSummary[] {
  return workloadKinds.flatMap(({ kind }) =>
    applied.all<RawWorkload>(kind).map((object) => withConfig(summarizeWorkload(kind, object), config)),
  );
}

/** The workload as a controller that has no pods yet, or null if it would not be taken for one. */
export async function asController(
  workload: WorkloadSummary,
  reads: ClusterReads,
  applied: Applied,
  takesAll: boolean,
): Promise<WorkloadFact | null> {
  const { fact, serviceAccount } = workload;
  const watch = workload.watch ?? fact.settings.watch;
  const policies = await readPolicies(reads, applied, fact.namespace);
  const index = new GrantIndex();
  const { roles = [], bindings = [] } = policies instanceof Unread ? {} : policies.objects;
  for (const role of roles) index.setRole(role);
  for (const binding of bindings) index.setBinding(binding);
  const signs = {
    grants: index.grantsOf(fact.namespace, serviceAccount ?? ''),
    heldLease: null,
    grantsHidden: policies instanceof Unread,
  };
  const reasons =
    takesAll || watch ? ['It is in the manifests.'] : watch === false ? null : judgeWorkload(workload, signs);
  // How many pods a new DaemonSet gets is not known.
  return (
    reasons && { ...fact, desired: fact.kind === 'DaemonSet' ? 2 : fact.desired, pickedBecause: reasons }
  );
}
