import { listAndWatch, type WatchHandle } from '../cluster/list-watch';
import { WatchSilent } from '../cluster/watch';
import type { ResourceAccess } from '../collect/blind-spots';
import type { Context } from '../collect/context';
import { FRESHNESS } from '../collect/limits';
import { WatchHealth } from './watch-health';
import { workloadKinds, workloadResources } from '../../lib/kube/kinds/registry';

export interface Deleted {
  uid: string;
  namespace?: string | null;
  name: string;
}

export interface WatchOptions<Item> extends ResourceAccess {
  labelSelector?: string;
  fieldSelector?: string;
  /** For a first list that is sure to be short. */
  fromCache?: boolean;
  /** How the initial list waits for the first list. */
  awaitedAs: 'list' | 'look';
  /** For the sake of a controller in another namespace, which is not examined without it. */
  forOutsider?: boolean;
  /** For a search that nobody asked for, whose refusal is not worth a notice. */
  optional?: boolean;
  /** True when even a one-off initial list must hear of changes at once. */
  expectsChange?(): boolean;
  signal: AbortSignal;
  onUpsert(item: Item): void;
  onDelete(item: Deleted): void;
  /** Called once, when the first list is in or has been refused. */
  onSettled?(outcome: 'listed' | 'refused'): void;
}

const VERDICTS_REST_ON: string[] = ['pods', ...workloadResources];

export function resourcePath({ resource, namespace }: ResourceAccess): string {
  const scope = namespace === null ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${apiOf(resource)}${scope}/${resource}`;
}

/** Lists and watches until the signal fires, and reports a blind spot for as long as it cannot. */
export function watchResource<Item>(context: Context, options: WatchOptions<Item>): void {
  const { resource, namespace, labelSelector, fieldSelector, signal } = options;
  const access = { resource, namespace };
  const release = context.initialList.expect(
    options.awaitedAs,
    signal,
    options.forOutsider ? null : namespace,
  );
  let settled = false;
  const health = new WatchHealth(context, access, options.optional ?? false, signal);

  function settle(outcome: 'listed' | 'refused'): void {
    if (settled) return;
    settled = true;
    options.onSettled?.(outcome);
    release();
  }

  function joinLink(watch: WatchHandle): void {
    context.apiHealth.join(
      {
        reopen: () => watch.reopen(),
        isOpen: () => watch.heardAt() !== null,
        isCurrent: () => health.isCurrent,
        beforeLive: () => health.announce(),
        isQuietOn: (object) =>
          object.resource === resource &&
          watch.knows(object.namespace, object.name) &&
          Date.now() - (watch.heardAt() ?? Infinity) > FRESHNESS.trustedMs,
      },
      signal,
    );
  }

  void listAndWatch<never>(context.client, {
    path: resourcePath(access),
    query: { labelSelector, fieldSelector },
    fromCache: options.fromCache,
    quietLimitMs: VERDICTS_REST_ON.includes(resource) ? FRESHNESS.quietLimitMs : undefined,
    watchDelayMs: () => (options.expectsChange?.() ? 0 : context.snapshotLeftMs()),
    deniedRetryMs: context.blindSpots.deniedRetryMs(access),
    signal,
    onUpsert(item): void {
      if (!signal.aborted) options.onUpsert(item);
    },
    onDelete(item): void {
      if (!signal.aborted) options.onDelete(item);
    },
    onSynced(): void {
      if (signal.aborted) return;
      health.synced();
      settle('listed');
    },
    onStart: joinLink,
    onWatching: () => health.watching(),
    onInterrupted: (currentAt) => health.interrupted(currentAt),
    onError(error): void {
      if (error instanceof WatchSilent) context.apiHealth.suspectAll();
      if (health.failed(error)) settle('refused');
    },
  });
}

function apiOf(resource: string): string {
  const kind = workloadKinds.find((each) => each.resource === resource);
  if (kind) return kind.api;
  if (/^(replicasets|controllerrevisions)$/.test(resource)) return '/apis/apps/v1';
  if (resource.includes('webhook')) return '/apis/admissionregistration.k8s.io/v1';
  if (resource.includes('role')) return '/apis/rbac.authorization.k8s.io/v1';
  return resource === 'leases' ? '/apis/coordination.k8s.io/v1' : '/api/v1';
}
