import type { V1Role, V1RoleBinding } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import { oldestGrant, RbacScope } from '../../lib/kube/rbac';
import type { AnswerOf, Denial } from '../../lib/observations/questions';
import { onAbort } from '../system/deadline';
import { listAndWatch } from '../cluster/list-watch';
import type { ResourceAccess } from '../collect/blind-spots';
import type { Context } from '../collect/context';
import { ANSWERS } from '../collect/limits';
import { Shared } from '../collect/scope';
import { resourcePath } from '../watch/watch';
import type { Answerer } from './answerer';
import { whyUnavailable } from './api';

type Verdict = Pick<AnswerOf<'permission'>, 'allowed' | 'grantedBy' | 'unavailable'>;

/** Discovery keeps too little of RBAC, and may not watch it at all, so questions have their own watches. */
class ScopeWatch {
  readonly objects = new RbacScope();
  /** Why a resource has not been listed yet. */
  readonly problems = new Map<string, string>();
  readonly settled: Promise<unknown>;

  constructor(
    private readonly context: Context,
    private readonly namespace: string | null,
    private readonly signal: AbortSignal,
  ) {
    const { objects } = this;
    const prefix = namespace === null ? 'cluster' : '';
    this.settled = Promise.all([
      this.watch<Raw<V1Role>>(`${prefix}roles`, objects.roles, (role) => objects.setRole(role)),
      this.watch<Raw<V1RoleBinding>>(`${prefix}rolebindings`, objects.bindings, (binding) =>
        objects.setBinding(binding),
      ),
    ]);
  }

  private watch<Item>(
    resource: ResourceAccess['resource'],
    byName: Map<string, unknown>,
    onUpsert: (item: Item) => void,
  ): Promise<void> {
    const { namespace, problems, signal } = this;
    const action = `list ${resource}${namespace === null ? '' : ` in ${namespace}`}`;
    let listed = false;
    return new Promise((settle) => {
      onAbort(signal, settle);
      void listAndWatch<never>(this.context.client, {
        path: resourcePath({ resource, namespace }),
        deniedRetryMs: this.context.blindSpots.deniedRetryMs({ resource, namespace }),
        watchDelayMs: () => this.context.snapshotLeftMs(),
        signal,
        onUpsert,
        onDelete: ({ name }) => void byName.delete(name),
        onSynced(): void {
          listed = true;
          problems.delete(resource);
          settle();
        },
        onError(error): void {
          if (!listed) problems.set(resource, whyUnavailable(error, action));
          settle();
        },
      });
    });
  }
}

/** Says what RBAC allows. It watches only the scopes that someone is asking about. */
export class Permissions {
  private readonly scopes: Shared<ScopeWatch>;

  constructor(
    private readonly context: Context,
    signal: AbortSignal,
  ) {
    this.scopes = new Shared(signal);
  }

  /** The judge is for requests in this namespace, and stays current until `user` fires. */
  judge(namespace: string | null, user: AbortSignal): (request: Denial) => Promise<Verdict> {
    const use = (scope: string | null): ScopeWatch =>
      this.scopes.use(scope ?? '', user, (signal) => new ScopeWatch(this.context, scope, signal));
    const [cluster, local] = [use(null), namespace ? use(namespace) : null];
    return async (request) => {
      await Promise.all([cluster.settled, local?.settled]);
      const grantedBy = oldestGrant(request, cluster.objects, local?.objects ?? null);
      if (grantedBy) return { allowed: true, grantedBy, unavailable: null };
      const [unavailable = null] = [...cluster.problems.values(), ...(local?.problems.values() ?? [])].sort();
      return { allowed: unavailable === null ? false : null, grantedBy: null, unavailable };
    };
  }

  answerer(denial: Denial, signal: AbortSignal): Answerer {
    const judge = this.judge(denial.namespace, signal);
    return async () => ({
      answer: { type: 'permission', denial, ...(await judge(denial)) },
      againMs: ANSWERS.permission.refreshMs,
    });
  }
}
