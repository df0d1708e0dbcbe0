import type { Answer, Denial } from '../observations/questions';
import type { ControllerState } from './state';

const answersKept = 100;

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
  const { objectCounts, permissions, waitingPods } = controller.answers;
  controller.answers.version++;
  switch (answer.type) {
    case 'stacks': {
      const run = controller.pods.get(answer.run.podUid)?.runs.get(answer.run.id);
      if (!run) return;
      run.stacks = { at: answer.at, goroutines: answer.goroutines };
      run.signals.pprof = { available: true, route: null };
      return;
    }
    case 'object-count':
      return remember(objectCounts, answer.source, answer);
    case 'permission':
      return remember(permissions, denialKey(answer.denial), answer);
    case 'waiting-pods':
      return remember(waitingPods, answer.node, answer);
  }
}
