import {
  emptyAnswers,
  emptyController,
  emptyRun,
  type Answers,
  type ControllerState,
  type LostSignal,
  type Run,
} from '../model/state';
import type { Observation } from '../observations/observation';
import { shellCommand } from '../text/shell';
import { accessTo, type Rights } from '../view/rights';
import { maySee, visibleGrant, visibleWaiters } from './allow-list';

/** The type of observation that each field of the model is made from. */
type Sources<State> = Record<keyof State, Observation['type']>;

const ofRun: Sources<Run> = {
  ...{
    id: 'pod',
    container: 'pod',
    restart: 'pod',
    startedAt: 'pod',
    end: 'pod',
    endSeenAt: 'pod',
    readyAt: 'pod',
  },
  ...{
    backOffMs: 'pod',
    logReadAt: 'pod',
    logHasGap: 'pod',
    withoutStatus: 'pod',
    version: 'pod',
    polledSince: 'readyz',
  },
  ...{ log: 'log', stacks: 'stacks', readyz: 'readyz', metrics: 'metrics', signals: 'signal-lost' },
};
const ofAnswers: Sources<Answers> = {
  objectCounts: 'object-count',
  countHistory: 'object-count',
  permissions: 'permission',
  waitingPods: 'waiting-pods',
  version: 'pod',
};
const ofController: Sources<ControllerState> = {
  ...{
    key: 'workload',
    workload: 'workload',
    gone: 'workload-gone',
    version: 'workload',
    revisions: 'revisions',
    webhooks: 'webhooks',
  },
  ...{ pods: 'pod', examined: 'pod', withPast: 'pod', events: 'event', answers: 'pod' },
  ...{ leases: 'lease', lastHeld: 'lease', leaderChanges: 'lease', nextStart: 'next-start' },
};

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

/** The controller as whyz would know it, had it only these rights. Rules cannot quote what is not there. */
export function conceal(controller: ControllerState, rights: Rights): ControllerState {
  const { key, workload } = controller;
  const allowed = <State extends object>(state: State, empty: State, sources: Sources<State>): State => {
    for (const field of Object.keys(sources) as (keyof State)[])
      if (maySee(rights, workload.namespace, sources[field])) empty[field] = state[field];
    return empty;
  };
  const log = maySee(rights, workload.namespace, 'log') ? null : logsForbidden(workload.namespace);
  const visibleRun = (run: Run): Run => {
    const visible = allowed(run, emptyRun(run.id, run.container, run.restart), ofRun);
    return log ? { ...visible, signals: { ...visible.signals, log } } : run;
  };
  const visible = allowed(controller, emptyController(key, workload), ofController);
  const answers = allowed(visible.answers, emptyAnswers(), ofAnswers);
  const leases = new Map(
    [...visible.leases].filter(([, { namespace }]) => maySee(rights, namespace, 'lease')),
  );
  return {
    ...visible,
    pods: log
      ? mapValues(visible.pods, (pod) => ({ ...pod, runs: mapValues(pod.runs, visibleRun) }))
      : visible.pods,
    leases,
    ...(leases.size < visible.leases.size && { lastHeld: new Map(), leaderChanges: [] }),
    answers: {
      ...answers,
      permissions: mapValues(answers.permissions, (answer) => visibleGrant(answer, rights)),
      waitingPods: mapValues(answers.waitingPods, (answer) => visibleWaiters(answer, rights)),
    },
  };
}
