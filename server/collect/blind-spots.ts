import type { BlindSpot, NextStep } from '../../lib/observations/observation';
import { shellCommand } from '../../lib/text/shell';
import type { ClusterClient } from '../cluster/contracts';
import { onAbort } from '../system/deadline';
import type { Emit } from './report';
import { OUT_OF_SCOPE_RETRY_MS } from './limits';
import { workloadKinds, workloadResources } from '../../lib/kube/kinds/registry';

const BY_GRANTS = 'Controllers that only their permissions give away are not found.';
const BY_WEBHOOKS = 'The writes that a failing controller blocks through its webhooks are not shown.';

const HIDDEN: Record<string, string> = {
  ...Object.fromEntries(
    workloadKinds.map(({ kind, resource }) => [resource, `Controllers that run as ${kind}s are not shown.`]),
  ),
  replicasets: 'What changed between the revisions of a Deployment is not shown, nor their numbers.',
  controllerrevisions:
    'What changed between the revisions of a DaemonSet or StatefulSet is not shown, nor their numbers.',
  validatingwebhookconfigurations: BY_WEBHOOKS,
  mutatingwebhookconfigurations: BY_WEBHOOKS,
  services: BY_WEBHOOKS,
  clusterroles: BY_GRANTS,
  clusterrolebindings: BY_GRANTS,
  roles: BY_GRANTS,
  rolebindings: BY_GRANTS,
  pods: 'Pods, static ones included, are not shown, nor how they started or crashed.',
  events: 'Probe failures, and scheduling, image and volume problems, lack their events.',
  leases: 'Which replica leads is known only from logs and metrics.',
  nodes: 'The readiness, zone and versions of nodes are not shown.',
  'pods/log': 'Startup phases, informer progress and most crash causes are not shown.',
  'pods/proxy': 'Readiness checks and queue metrics are not shown.',
  'pods/portforward': 'Endpoints that listen on loopback or need a token are not read.',
};

type Caller = Pick<ClusterClient, 'kubectlFlags' | 'serviceAccount'>;

export interface ResourceAccess {
  /** A plural, with its subresource if any. */
  resource: string;
  /** Null for the whole cluster. */
  namespace: string | null;
}

/** Announces each thing that whyz cannot read once, and withdraws it when it works or stops mattering. */
export class BlindSpots {
  private readonly open = new Map<string, { spot: BlindSpot; users: Map<AbortSignal, () => void> }>();

  constructor(
    private readonly report: Emit,
    /** The watched ones, or none for the whole cluster. */
    private readonly namespaces: string[],
    private readonly caller: Caller,
  ) {}

  forbidden(access: ResourceAccess, user: AbortSignal, staleSince?: number): void {
    const action = access.resource.includes('/') ? 'use' : 'list and watch';
    this.raise(access, user, {
      problem: `whyz may not ${action} ${described(access)}`,
      remedy: remedyFor(access, this.caller),
      staleSince,
      ...(this.isOutOfScope(access) && { outOfScope: true }),
    });
  }

  failing(access: ResourceAccess, user: AbortSignal, reason: string, staleSince?: number): void {
    this.raise(access, user, {
      problem: `whyz cannot read ${described(access)}: ${reason}`,
      remedy: null,
      staleSince,
    });
  }

  /** Each refused request is an entry in the audit log, so one that is meant to be refused is rare. */
  deniedRetryMs(access: ResourceAccess): number | undefined {
    return this.isOutOfScope(access) ? OUT_OF_SCOPE_RETRY_MS : undefined;
  }

  /** It works again for this user. Others may still be behind. */
  release(access: ResourceAccess, user: AbortSignal): void {
    const users = this.open.get(idOf(access))?.users;
    users?.get(user)?.();
    if (users?.delete(user) && users.size === 0) this.clear(access);
  }

  clear(access: ResourceAccess): void {
    const id = idOf(access);
    const spot = this.open.get(id);
    if (!spot) return;
    this.open.delete(id);
    for (const forget of spot.users.values()) forget();
    this.report({ type: 'blind-spot-cleared', id });
  }

  private isOutOfScope({ namespace }: ResourceAccess): boolean {
    return this.namespaces.length > 0 && (namespace === null || !this.namespaces.includes(namespace));
  }

  private raise(
    access: ResourceAccess,
    user: AbortSignal,
    { staleSince, ...account }: Pick<BlindSpot, 'problem' | 'remedy' | 'outOfScope' | 'staleSince'>,
  ): void {
    if (user.aborted) return;
    const id = idOf(access);
    const known = this.open.get(id);
    const users = known?.users ?? new Map<AbortSignal, () => void>();
    const oldest = Math.min(staleSince ?? Infinity, known?.spot.staleSince ?? Infinity);
    const spot: BlindSpot = { id, ...access, ...account, hides: HIDDEN[access.resource] ?? '' };
    if (oldest < Infinity) spot.staleSince = oldest;
    this.open.set(id, { spot, users });
    if (!users.has(user)) {
      const leave = (): void => {
        users.delete(user);
        if (users.size === 0) this.clear(access);
      };
      users.set(user, onAbort(user, leave));
    }
    if (known?.spot.problem === spot.problem && known.spot.staleSince === spot.staleSince) return;
    this.report({ type: 'blind-spot', spot });
  }
}

function idOf({ resource, namespace }: ResourceAccess): string {
  return `${resource}@${namespace ?? '*'}`;
}

function described({ resource, namespace }: ResourceAccess): string {
  return `${resource} ${namespace === null ? 'across the cluster' : `in ${namespace}`}`;
}

function remedyFor(access: ResourceAccess, { kubectlFlags = [], serviceAccount }: Caller): NextStep {
  const [resource = '', subresource] = access.resource.split('/');
  const verbs =
    subresource === undefined
      ? ['list', 'watch']
      : subresource === 'portforward'
        ? ['get', 'create']
        : ['get'];
  const canI = (verb: string): string =>
    shellCommand(
      ...['kubectl', 'auth', 'can-i', verb, resource],
      ...(subresource === undefined ? [] : [`--subresource=${subresource}`]),
      ...(access.namespace === null ? ['--all-namespaces'] : ['-n', access.namespace]),
      // Otherwise it answers for whoever pastes it.
      ...(serviceAccount ? [`--as=${serviceAccount}`] : []),
      ...kubectlFlags,
    );
  const command = verbs.map(canI).join('\n');
  const grant = `${verbs.join(' and ')} on ${described(access)}`;
  const narrowingHelps = access.namespace === null && workloadResources.includes(resource);
  const text = narrowingHelps
    ? `Pass -n NAMESPACE for each namespace that you may read, or grant ${grant}.`
    : `Grant ${grant} to ${serviceAccount ?? 'the user that whyz runs as'}.`;
  return { text, command };
}
