import type { Answer, Denial } from '../observations/questions';
import type { ControllerState } from './state';

const answersKept = 100;
/** Counts are taken for an hour after a slow start, at most one a minute. */
const countsKept = 130;

export function denialKey({ user, verb, resource, group, namespace }: Denial): string {
  return [user, verb, resource, group, namespace].join(' ');
}

function remember<Value>(answers: Map<string, Value>, key: string, value: Value): void {
  answers.delete(key);
  answers.set(key, value);
  const [stalest] = answers.keys();
  if (answers.size > answersKept && stalest !== undefined) answers.delete(stalest);
}

export function foldAnswer(controller: ControllerState, answer: Answer & { at: number }): void {
  const { objectCounts, countHistory, permissions, waitingPods } = controller.answers;
  controller.answers.version++;
  switch (answer.type) {
    case 'stacks': {
      const run = controller.pods.get(answer.run.podUid)?.runs.get(answer.run.id);
      if (!run) return;
      run.stacks = { at: answer.at, goroutines: answer.goroutines };
      run.signals.pprof = { available: true, route: null };
      return;
    }
    case 'object-count': {
      const { source, at, count } = answer;
      if (count !== null)
        remember(
          countHistory,
          source,
          [...(countHistory.get(source) ?? []), { at, count }].slice(-countsKept),
        );
      return remember(objectCounts, source, answer);
    }
    case 'permission':
      return remember(permissions, denialKey(answer.denial), answer);
    case 'waiting-pods':
      return remember(waitingPods, answer.node, answer);
  }
}
