import type { Attempt } from '../attempt/attempt';
import { unnamedSources } from '../attempt/informers';
import { listOf, plural, truncate } from '../text/format';
import type { LiveContainer } from './live-containers';
import { gist } from '../rules/kit/shorten';
import type { RepeatingError } from '../view/entry';
import type { Finding } from '../view/finding';
import { slowestFirst } from '../attempt/sync-forecast';

function waitingFor({ pod, container, phases }: Attempt): string {
  if (!pod) return 'Waiting for its pods to be created';
  if (!pod.node) return 'Waiting to be scheduled';
  const phase = phases.at(-1)?.id;
  if (phase === 'image-pull') return `Pulling image ${container?.image ?? ''}`;
  return phase === 'init' ? 'Waiting for init containers' : 'Waiting for its volumes and sandbox';
}

/** What an attempt that is under way waits on. */
export function startingHeadline(attempt: Attempt): string {
  const { election, sync, run, container } = attempt;
  if (!run) return waitingFor(attempt);
  if (attempt.crashed) return `Exited with code ${run.end?.exitCode}; reading its log`;
  if (container?.role === 'init') return `Running init container ${container.name}`;
  if (election?.role === 'waiting') {
    return election.lease?.holder
      ? `Waiting for lease ${election.lease.name} to expire`
      : 'Waiting to take the leader lease';
  }
  if (sync.state === 'pending' && election?.role !== 'standby') {
    const pending = slowestFirst(attempt, []).filter((informer) => informer.state !== 'synced');
    const names = new Set(
      pending.map((informer) => (informer.source === unnamedSources ? informer.loop : informer.source)),
    );
    const waits = listOf(
      [...names].filter((name) => name !== null),
      4,
    );
    return waits ? `Syncing caches: waiting on ${waits}` : 'Syncing caches';
  }
  const failing = run.readyz.latest?.checks.filter((check) => !check.ok) ?? [];
  if (failing[0]) {
    const reason = failing[0].reason ? `: ${failing[0].reason}` : '';
    return `Waiting on check ${listOf(failing.map((check) => check.name))}${reason}`;
  }
  if (attempt.progress === 'working') return 'Ready, but its first tries fail; a retry may yet succeed';
  if (attempt.ready) return 'Ready, with no sign yet that its caches have synced';
  return sync.state === 'synced' ? 'Synced; waiting to be marked Ready' : 'Started; not Ready yet';
}

/** Whether anything but readiness speaks for the controller. */
export function isProven({ current: { attempt } }: LiveContainer): boolean {
  if (attempt.isSidecar) return false;
  return (
    attempt.sync.state === 'synced' || attempt.partlySynced || (attempt.run?.metrics.workSeenAt.size ?? 0) > 0
  );
}

export function lostHeadline(lost: LiveContainer[]): string {
  const nodes = [...new Set(lost.map(({ current }) => current.attempt.pod?.node ?? ''))];
  const pods = new Set(lost.map(({ current }) => current.attempt.pod?.uid)).size;
  return `${nodes.length === 1 ? 'Node' : 'Nodes'} ${listOf(nodes)} stopped reporting, so whyz cannot see ${plural(pods, 'pod')}`;
}

function stateHeadline(liveContainers: LiveContainer[]): string {
  if (liveContainers.length === 0) return 'No pods are wanted';
  const attempts = liveContainers.map(({ current }) => current.attempt);
  const standbys = attempts.filter((attempt) => attempt.progress === 'standby').length;
  const beside = standbys > 0 ? `, with ${plural(standbys, 'standby')}` : '';
  const proven = liveContainers.find(
    (liveContainer) => isProven(liveContainer) && liveContainer.current.attempt.progress === 'working',
  );
  if (proven) {
    const { informers, state } = proven.current.attempt.sync;
    return `${informers.length > 0 && state === 'synced' ? 'Working: caches synced' : 'Working'}${beside}`;
  }
  if (standbys > 0 && !attempts.some((attempt) => attempt.election?.role === 'leader')) {
    const seen = attempts.some((attempt) => attempt.election?.lease);
    return seen
      ? 'Standby: another process holds the lease'
      : 'Probably a standby: it waits for a lease that whyz cannot see';
  }
  return `Ready${beside}; it gives no sign of whether its caches have synced`;
}

/** Healthy is a claim too, so whatever speaks against it is said. */
export function healthyHeadline(
  liveContainers: LiveContainer[],
  ignored: Finding[],
  repeating: RepeatingError[],
): string {
  const cause = liveContainers.find((liveContainer) => liveContainer.ignored)?.ignored?.cause;
  if (cause) return truncate(`Accepted with whyz/ignore: ${cause.summary}`, 240);
  const accepted = ignored.length > 0 ? `. whyz/ignore accepts ${plural(ignored.length, 'warning')}` : '';
  const state = stateHeadline(liveContainers) + accepted;
  if (liveContainers.some(({ current }) => current.work.retrying))
    return 'Ready, but its work has just begun to fail; a retry may yet succeed';
  const objects = [...new Set(repeating.flatMap(({ object }) => object ?? []))].sort();
  if (objects.length > 0) return truncate(`${state}. It cannot reconcile ${listOf(objects)}`, 240);
  return repeating[0] ? `${state}. It keeps logging: ${gist(repeating[0].error, 130)}` : state;
}
