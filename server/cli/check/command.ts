import { Applied } from '../../../lib/kube/applied';
import { controllerKey, type ControllerKey } from '../../../lib/observations/key';
import type { ControllerEntry } from '../../../lib/view/entry';
import { checkRestarts } from '../../check/check-restarts';
import { ClusterReads } from '../../check/cluster-reads';
import { createClient } from '../../cluster/client';
import { createTokenApi } from '../../cluster/token-api';
import { RateLimiter } from '../../collect/rate-limiter';
import { matches } from '../../feed/past';
import { reportOf, type Report } from '../../feed/report';
import type { CheckFlags } from '../flags';
import {
  CommandError,
  exitCodeOfSignal,
  exitCodes,
  notify,
  wantsColour,
  type Invocation,
} from '../invocation';
import { terminalJson } from '../json';
import { selectorFor, withHistory } from '../past';
import { nothingConfigured, openSource, type ClusterSource } from '../source';
import { answerTo, refuseIncomplete } from '../status/answer';
import { listOnce } from '../status/list-once';
import { parseTarget, type Target } from '../status/target';
import { checkText } from './check-text';
import { asController, workloadsIn } from './new-workloads';
import { readManifests } from './read-manifests';

async function appliedFrom(
  { filename, namespace = [] }: CheckFlags,
  { scope }: ClusterSource,
  invocation: Invocation,
): Promise<Applied | null> {
  if (!filename) return null;
  if (namespace.length > 1)
    throw new CommandError('With -f, give -n only once: it is the namespace of the objects that name none.');
  const { manifests, notes } = await readManifests(filename, invocation);
  for (const note of notes) notify(invocation, note);
  return new Applied(manifests, namespace[0] ?? scope.connection.namespace ?? 'default');
}

function asNew(entry: ControllerEntry): ControllerEntry {
  return {
    ...entry,
    verdict: 'unknown',
    headline: 'It is not in the cluster yet',
    rollout: null,
    phases: [],
  };
}

/** Null when a signal stops it. */
function examine(
  source: ClusterSource,
  target: Target | null,
  applied: Applied | null,
  flags: CheckFlags,
  invocation: Invocation,
): Promise<{ report: Report; failure: string | null } | null> {
  const { signal } = invocation;
  const { connection } = source.scope;
  const coming = applied ? workloadsIn(applied, source.scope) : [];
  const named = source.scope.namespaces;
  const namespaces =
    named.length > 0 ? [...new Set([...named, ...coming.map(({ fact }) => fact.namespace)])] : [];
  const scope = { ...source.scope, namespaces, only: target ?? undefined, withoutRoles: true };

  return withHistory({ ...source, scope }, flags, invocation, async ({ feed, resume }) => {
    await resume();
    if (!(await listOnce(scope, signal, feed))) return null;
    const reads = new ClusterReads(
      new RateLimiter().around(createClient(connection)),
      createTokenApi(connection, signal),
      signal,
    );
    const added = new Set<ControllerKey>();
    for (const workload of coming) {
      const key = controllerKey(workload.fact);
      if (!applied || feed.keys().includes(key) || !matches(selectorFor(target), key)) continue;
      const fact = await asController(workload, reads, applied, scope.all || target !== null);
      if (fact) feed.apply({ type: 'workload', at: Date.now(), workload: fact });
      if (fact) added.add(key);
    }
    // No more will be observed, so a clock that ran on would find leases lapsed and readings old.
    feed.stopClock();
    await checkRestarts(feed, reads, applied);
    signal.throwIfAborted();
    const report = reportOf(feed.current());
    const [failure = null] = feed.keys().flatMap((key) => {
      const next = feed.standing(key)?.assessment.controller.nextStart;
      return next?.unread.filter(({ failed }) => failed).map(({ why }) => why) ?? `${key} was not checked.`;
    });
    const controllers = report.controllers
      .map((entry) => (added.has(entry.key) ? asNew(entry) : entry))
      .sort((a, b) => Number(!a.risks?.length) - Number(!b.risks?.length));
    return { report: answerTo({ ...report, controllers }, target, namespaces), failure };
  });
}

/** Says whether each controller would start again. It applies nothing. */
export async function check(
  named: string | undefined,
  flags: CheckFlags,
  invocation: Invocation,
): Promise<number> {
  const target = named === undefined ? null : parseTarget(named);
  const source = await openSource(flags, invocation);
  if (source?.kind !== 'cluster') throw new CommandError(`${nothingConfigured}.`);
  const applied = await appliedFrom(flags, source, invocation);
  const examined = await examine(source, target, applied, flags, invocation);
  if (!examined) return exitCodeOfSignal(invocation.signal);
  const { report, failure } = examined;

  const options = {
    colour: wantsColour(invocation),
    unfold: target !== null,
    withManifests: applied !== null,
  };
  invocation.out(flags.json ? terminalJson(report) : checkText(report, options));
  if (report.controllers.some(({ risks }) => risks?.length)) return exitCodes.failing;
  refuseIncomplete(report);
  if (failure) throw new CommandError(`The answer is incomplete: ${failure}`);
  return exitCodes.ok;
}
