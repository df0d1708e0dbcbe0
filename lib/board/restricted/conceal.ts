import { KeptLog } from '../../model/kept-log';
import {
  emptyAnswers,
  type ControllerState,
  type LostSignal,
  type PodState,
  type Run,
} from '../../model/state';
import type { AnswerOf } from '../../observations/questions';
import { shellCommand } from '../../text/shell';
import { accessTo, type Rights } from '../../view/rights';

const noLines = new KeptLog();

export function logsForbidden(namespace: string): LostSignal {
  return {
    available: false,
    why: `You may not read the logs in ${namespace}.`,
    remedy: {
      text: 'Ask for the right to get pods/log there. Check with:',
      command: shellCommand('kubectl', 'auth', 'can-i', 'get', 'pods', '--subresource=log', '-n', namespace),
    },
  };
}

/** How many wait elsewhere is no business of theirs either. */
export function visibleWaiters<Answer extends AnswerOf<'waiting-pods'>>(
  answer: Answer,
  rights: Rights,
): Answer {
  const pods = answer.pods.filter(({ namespace }) => accessTo(rights, namespace) !== 'nothing');
  return { ...answer, pods, total: rights.everywhere === 'nothing' ? pods.length : answer.total };
}

/** An answer names a binding in the namespace that it is about. */
export function visibleGrant<Answer extends AnswerOf<'permission'>>(answer: Answer, rights: Rights): Answer {
  const { denial, grantedBy } = answer;
  if (!grantedBy || denial.namespace === null || accessTo(rights, denial.namespace) !== 'nothing')
    return answer;
  return { ...answer, grantedBy: { ...grantedBy, binding: 'a binding that you may not see' } };
}

function foreignNamespaces({ answers, leases }: ControllerState): string[] {
  const waiters = [...answers.waitingPods.values()].flatMap(({ pods }) => pods);
  const denials = [...answers.permissions.values()].map(({ denial }) => denial);
  return [
    ...new Set([...waiters, ...denials, ...leases.values()].flatMap(({ namespace }) => namespace ?? [])),
  ].sort();
}

/** What these rights hide of a controller that they let one see. Empty when nothing, and equal when the same. */
export function concealmentOf(controller: ControllerState, rights: Rights): string {
  const logs = accessTo(rights, controller.workload.namespace) === 'logs' ? [] : ['pods/log'];
  const hidden = foreignNamespaces(controller).filter((name) => accessTo(rights, name) === 'nothing');
  const hasUnlisted = [...controller.answers.waitingPods.values()].some(
    ({ pods, total }) => total > pods.length,
  );
  return [...logs, ...hidden, ...(hasUnlisted && rights.everywhere === 'nothing' ? ['*'] : [])].join(' ');
}

function mapValues<Value>(map: Map<string, Value>, change: (value: Value) => Value): Map<string, Value> {
  return new Map([...map].map(([key, value]) => [key, change(value)]));
}

function withoutLogs(pod: PodState, log: LostSignal): PodState {
  const blank = (run: Run): Run => ({
    ...run,
    log: noLines,
    stacks: null,
    signals: { ...run.signals, log },
  });
  return { ...pod, runs: mapValues(pod.runs, blank) };
}

/** The controller as whyz would know it, had it only these rights. Rules cannot quote what is not there. */
export function conceal(controller: ControllerState, rights: Rights): ControllerState {
  const { answers, pods } = controller;
  const mayReadLogs = accessTo(rights, controller.workload.namespace) === 'logs';
  const forbidden = logsForbidden(controller.workload.namespace);
  const leases = new Map(
    [...controller.leases].filter(([, { namespace }]) => accessTo(rights, namespace) !== 'nothing'),
  );
  const permissions = mapValues(answers.permissions, (answer) => visibleGrant(answer, rights));
  return {
    ...controller,
    pods: mayReadLogs ? pods : mapValues(pods, (pod) => withoutLogs(pod, forbidden)),
    leases,
    ...(leases.size < controller.leases.size && { lastHeld: new Map(), leaderChanges: [] }),
    answers: {
      // The other answers were asked for because of what a log said, and repeat it.
      ...(mayReadLogs ? { ...answers, permissions } : { ...emptyAnswers(), version: answers.version }),
      waitingPods: mapValues(answers.waitingPods, (answer) => visibleWaiters(answer, rights)),
    },
  };
}
