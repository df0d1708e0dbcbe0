import { pause } from '../../cluster/deadline';
import { ApiError } from '../../cluster/errors';
import { listAndWatch } from '../../cluster/list-watch';
import type { Access, Resource } from '../blind-spots';
import type { Context } from '../context';
import { reasonOf } from '../failure';
import { TICK_MS } from '../limits';

export interface Deleted {
  uid: string;
  namespace?: string | null;
  name: string;
}

export interface WatchOptions<Item> extends Access {
  labelSelector?: string;
  fieldSelector?: string;
  /** How the survey waits for the first list. */
  awaitedAs: 'list' | 'look';
  /** For a search that nobody asked for, whose refusal is not worth a notice. */
  optional?: boolean;
  signal: AbortSignal;
  onUpsert(item: Item): void;
  onDelete(item: Deleted): void;
  /** Called once, when the first list is in or has been refused. */
  onSettled?(outcome: 'listed' | 'refused'): void;
}

/** Errors that retrying may cure are shown only when they persist. */
const FAILURES_TOLERATED = 2;

export function resourcePath({ resource, namespace }: Access): string {
  const scope = namespace === null ? '' : `/namespaces/${encodeURIComponent(namespace)}`;
  return `${apiOf(resource)}${scope}/${resource}`;
}

/** Lists and watches until the signal fires, and reports a blind spot for as long as it cannot. */
export function watchResource<Item>(context: Context, options: WatchOptions<Item>): void {
  const { resource, namespace, labelSelector, fieldSelector, signal } = options;
  const access = { resource, namespace };
  const release = context.survey.expect(options.awaitedAs, signal);
  let settled = false;
  let failures = 0;

  function settle(outcome: 'listed' | 'refused'): void {
    if (settled) return;
    settled = true;
    options.onSettled?.(outcome);
    release();
  }

  async function recover(): Promise<void> {
    const before = failures;
    // The list may be allowed and the watch that follows it refused, which must not flicker.
    await pause(TICK_MS, signal);
    if (failures !== before || signal.aborted) return;
    failures = 0;
    context.blindSpots.clear(access);
  }

  function onError(error: unknown): void {
    const kind = error instanceof ApiError ? error.kind : 'server';
    // A lost connection has its own notice, and an expired watch is routine.
    if (signal.aborted || kind === 'network' || kind === 'unauthorized' || kind === 'expired') return;
    if (++failures <= FAILURES_TOLERATED && kind !== 'forbidden') return;
    if (kind !== 'forbidden') context.blindSpots.failing(access, signal, reasonOf(error));
    else if (!options.optional) context.blindSpots.forbidden(access, signal);
    settle('refused');
  }

  void listAndWatch<never>(context.client, {
    path: resourcePath(access),
    query: { labelSelector, fieldSelector },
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
      if (failures > 0) void recover();
      settle('listed');
    },
    onError,
  });
}

function apiOf(resource: Resource): string {
  if (/^(deployments|daemonsets|statefulsets|replicasets|controllerrevisions)$/.test(resource))
    return '/apis/apps/v1';
  if (resource.includes('webhook')) return '/apis/admissionregistration.k8s.io/v1';
  if (resource.includes('role')) return '/apis/rbac.authorization.k8s.io/v1';
  return resource === 'leases' ? '/apis/coordination.k8s.io/v1' : '/api/v1';
}
