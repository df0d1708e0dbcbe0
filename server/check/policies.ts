import type { V1ClusterRole, V1RoleBinding } from '@kubernetes/client-node';
import type { Applied } from '../../lib/kube/applied';
import { Policy, type RbacObjects } from '../../lib/kube/policy';
import type { Raw } from '../../lib/kube/raw';
import { Unread, type ClusterReads } from './cluster-reads';

const API = '/apis/rbac.authorization.k8s.io/v1';

export interface Policies {
  objects: RbacObjects;
  before: Policy;
  /** With the manifests applied. */
  after: Policy;
  /** Why the roles of other namespaces are not among them. */
  partial: string | null;
}

async function listRbac(reads: ClusterReads, prefix: string): Promise<RbacObjects> {
  const [roles, bindings] = await Promise.all([
    reads.list(
      { path: `${API}/${prefix}roles` },
      ({ metadata: { name, namespace, labels } = {}, rules, aggregationRule }: Raw<V1ClusterRole>) => ({
        metadata: { name, namespace, labels },
        rules,
        aggregationRule,
      }),
    ),
    reads.list(
      { path: `${API}/${prefix}rolebindings` },
      ({ metadata: { name, namespace } = {}, roleRef, subjects }: Raw<V1RoleBinding>) => ({
        metadata: { name, namespace },
        roleRef,
        subjects,
      }),
    ),
  ]);
  return { roles, bindings };
}

function policiesOf(found: RbacObjects[], applied: Applied | null, partial: string | null): Policies {
  const merged = (all: RbacObjects[]): RbacObjects => ({
    roles: all.flatMap(({ roles }) => roles),
    bindings: all.flatMap(({ bindings }) => bindings),
  });
  const before = new Policy(merged(found));
  if (!applied) return { objects: merged(found), before, after: before, partial };
  const objects = merged([
    ...found,
    {
      roles: applied.all<Raw<V1ClusterRole>>('Role', 'ClusterRole'),
      bindings: applied.all<Raw<V1RoleBinding>>('RoleBinding', 'ClusterRoleBinding'),
    },
  ]);
  return { objects, before, after: new Policy(objects), partial };
}

/** Of the whole cluster, since any namespace may grant an account something, or else of its own. */
export async function readPolicies(
  reads: ClusterReads,
  applied: Applied | null,
  namespace: string,
): Promise<Policies | Unread> {
  const whole = await reads.remember(
    'rbac',
    'shared',
    'list the roles and bindings of every namespace',
    async () =>
      policiesOf(await Promise.all([listRbac(reads, 'cluster'), listRbac(reads, '')]), applied, null),
  );
  if (!(whole instanceof Unread) || whole.because !== 'refused') return whole;
  const cluster = await reads.remember('cluster rbac', 'shared', 'list clusterroles and their bindings', () =>
    listRbac(reads, 'cluster'),
  );
  if (cluster instanceof Unread) return cluster;
  return reads.remember(
    `rbac ${namespace}`,
    'object',
    `list roles and their bindings in ${namespace}`,
    async () =>
      policiesOf(
        [cluster, await listRbac(reads, `namespaces/${encodeURIComponent(namespace)}/`)],
        applied,
        whole.why,
      ),
  );
}
