import type { V1Lease, V1Role, V1RoleBinding } from '@kubernetes/client-node';
import { GrantIndex } from '../../lib/kube/grants';
import type { ControllerSigns } from '../../lib/kube/judgement';
import { leaseFact } from '../../lib/kube/lease';
import { holderHost, possibleOwners } from '../../lib/kube/ownership';
import type { Raw } from '../../lib/kube/raw';
import type { WorkloadSummary } from '../../lib/kube/workload';
import { controllerKey, type ControllerKey } from '../../lib/observations/key';
import type { Context } from '../collect/context';
import { watchResource } from './watch';

export interface ServiceAccountRef {
  namespace: string;
  serviceAccount: string | null;
}

/** Knows what each workload may do. Where RBAC cannot be read, it looks at who holds leases instead. */
export class AccessWatch {
  private readonly grants = new GrantIndex();
  private readonly heldLeases = new Map<ControllerKey, string>();
  private affectsAll = false;
  private grantsHidden = false;

  constructor(
    private readonly context: Context,
    private readonly scopes: (string | null)[],
    private readonly onChange: () => void,
    private readonly signal: AbortSignal,
  ) {
    this.watchGrants('clusterroles', 'clusterrolebindings', null);
    for (const namespace of scopes) this.watchGrants('roles', 'rolebindings', namespace);
  }

  evidenceFor({ fact, serviceAccount }: WorkloadSummary): ControllerSigns {
    return {
      grants: serviceAccount === null ? null : this.grants.grantsOf(fact.namespace, serviceAccount),
      heldLease: this.heldLeases.get(controllerKey(fact)) ?? null,
      grantsHidden: this.grantsHidden,
    };
  }

  /** Tells the workloads whose evidence may have changed since the last call. */
  takeChanges(): (workload: ServiceAccountRef) => boolean {
    const [grantsChanged, all] = [this.grants.takeChanges(), this.affectsAll];
    this.affectsAll = false;
    return ({ namespace, serviceAccount }) =>
      all || (serviceAccount !== null && grantsChanged(namespace, serviceAccount));
  }

  private watchGrants(
    roles: 'roles' | 'clusterroles',
    bindings: 'rolebindings' | 'clusterrolebindings',
    namespace: string | null,
  ): void {
    const { context, grants, signal } = this;
    const onSettled = (outcome: 'listed' | 'refused'): void => {
      if (outcome === 'refused') this.watchLeaseHolders();
    };
    const common = { namespace, awaitedAs: 'list' as const, signal, onSettled };
    watchResource<Raw<V1Role>>(context, {
      ...common,
      resource: roles,
      onUpsert: (role) => this.change(() => grants.setRole(role)),
      onDelete: (role) => this.change(() => grants.deleteRole(role.namespace, role.name)),
    });
    watchResource<Raw<V1RoleBinding>>(context, {
      ...common,
      resource: bindings,
      onUpsert: (binding) => this.change(() => grants.setBinding(binding)),
      onDelete: (binding) => this.change(() => grants.deleteBinding(binding.namespace, binding.name)),
    });
  }

  private watchLeaseHolders(): void {
    if (this.grantsHidden) return;
    this.affectsAll = true;
    this.change(() => (this.grantsHidden = true));
    for (const namespace of this.scopes) {
      watchResource<Raw<V1Lease>>(this.context, {
        resource: 'leases',
        namespace,
        fieldSelector: 'metadata.namespace!=kube-node-lease',
        awaitedAs: 'list',
        optional: true,
        signal: this.signal,
        onUpsert: (lease) => this.noteHolder(lease),
        onDelete: () => {},
      });
    }
  }

  private noteHolder(lease: Raw<V1Lease>): void {
    const { namespace, name, holder } = leaseFact(lease);
    for (const owner of possibleOwners(holderHost(holder ?? ''))) {
      const key = controllerKey({ namespace, ...owner });
      if (this.heldLeases.has(key)) continue;
      this.affectsAll = true;
      this.change(() => this.heldLeases.set(key, name));
    }
  }

  private change(apply: () => void): void {
    apply();
    this.onChange();
  }
}
