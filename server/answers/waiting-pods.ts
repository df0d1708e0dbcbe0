import type { CoreV1Event, V1Pod } from '@kubernetes/client-node';
import { eventFact } from '../../lib/kube/event';
import type { Raw } from '../../lib/kube/raw';
import { waitDuring, type Wait } from '../../lib/kube/waiting';
import type { EventFact } from '../../lib/observations/facts';
import type { AnswerOf, Question, WaitingPod } from '../../lib/observations/questions';
import type { Context } from '../collect/context';
import { ANSWERS } from '../collect/limits';
import { resourcePath } from '../watch/watch';
import type { Answerer } from './answerer';
import { listEach, whyUnavailable } from './api';
import { isForbidden } from '../cluster/errors';

type Span = Extract<Question, { type: 'waiting-pods' }>;

const { refreshMs, followMs, maxPods } = ANSWERS.waitingPods;

export function waitingPodsAnswerer(context: Context, span: Span, signal: AbortSignal): Answerer {
  const { node } = span;
  const givesUpAt = Date.now() + followMs;
  let last: AnswerOf<'waiting-pods'> | null = null;

  return async () => {
    const againMs = Date.now() < givesUpAt ? refreshMs : Infinity;
    try {
      const waits = await waitsOn(context, span, signal);
      const pods = await withWarnings(context, waits.slice(0, maxPods), signal);
      last = { type: 'waiting-pods', node, pods, total: waits.length, unavailable: null };
      const settled = span.to !== null && waits.every(({ until }) => until !== null);
      return { answer: last, againMs: settled ? Infinity : againMs };
    } catch (error) {
      const unavailable = whyUnavailable(error, 'list pods across the cluster');
      const answer = last ?? { type: 'waiting-pods', node, pods: [], total: 0, unavailable };
      return { answer, againMs: isForbidden(error) ? Infinity : againMs };
    }
  };
}

/** The longest first. */
async function waitsOn(context: Context, span: Span, signal: AbortSignal): Promise<Wait[]> {
  const waits: Wait[] = [];
  const query = { fieldSelector: `spec.nodeName=${span.node}` };
  await listEach<Raw<V1Pod>>(context, { path: '/api/v1/pods', query, signal }, (pod) => {
    const wait = waitDuring(pod, span);
    if (wait) waits.push(wait);
  });
  const now = Date.now();
  const lengthOf = ({ since, until }: Wait): number => (until ?? now) - since;
  return waits.sort((a, b) => lengthOf(b) - lengthOf(a));
}

async function withWarnings(context: Context, waits: Wait[], signal: AbortSignal): Promise<WaitingPod[]> {
  const byUid = new Map(waits.map((wait) => [wait.uid, wait]));
  const latest = new Map<string, EventFact>();

  function consider(raw: Raw<CoreV1Event>): void {
    const wait = byUid.get(raw.involvedObject.uid ?? '');
    if (!wait || raw.type !== 'Warning') return;
    const event = eventFact(raw);
    // What went wrong before it had a node, or after it started, did not keep it waiting here.
    if (event.reason === 'FailedScheduling' || (event.firstAt ?? 0) > (wait.until ?? Infinity)) return;
    if ((event.lastAt ?? 0) >= (latest.get(wait.uid)?.lastAt ?? 0)) latest.set(wait.uid, event);
  }

  // The server scans a namespace's events whatever the selector, so one list serves all its pods.
  const query = { fieldSelector: 'type=Warning,involvedObject.kind=Pod' };
  // The waits are worth showing without their events.
  await Promise.allSettled(
    [...new Set(waits.map(({ namespace }) => namespace))].map((namespace) =>
      listEach(context, { path: resourcePath({ resource: 'events', namespace }), query, signal }, consider),
    ),
  );
  return waits.map(({ uid, ...wait }) => {
    const event = latest.get(uid);
    return {
      ...wait,
      warning: event ? { reason: event.reason, message: event.message, count: event.count } : null,
    };
  });
}
