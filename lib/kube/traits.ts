import type { V1Container } from '@kubernetes/client-node';
import { commandLineOf } from './container';
import type { Raw } from './raw';

/** A reason to take a workload for a controller. Weights add up, and `DECISIVE` is enough. */
export interface Clue {
  weight: number;
  text: string;
}

export const WEAK = 1;
export const STRONG = 2;
export const DECISIVE = 3;

const ELECTION_FLAG = /^(enable-)?leader-elect(ion)?(-.+)?$/;
const MANAGER_FLAG = /^(health-probe-(bind-)?addr(ess)?|cache-sync-timeout|max-concurrent-reconciles)$/;
const CLIENT_FLAG =
  /^(kubeconfig|kube-api-(qps|burst)|(re)?sync-period|watch-(all-)?namespaces?|metrics-bind-address)$/;

const ROLE_LABELS = ['control-plane', 'app.kubernetes.io/component', 'component'];
const CONTROLLER_WORD = /(^|-)(controller|controller-manager|operator|reconciler)$/;

/** What a workload's own manifest says, whether or not its permissions are in place. */
export function traitClues(
  name: string,
  labels: Record<string, string>,
  containers: Raw<V1Container>[],
): Clue[] {
  const clues = flagClues(containers.flatMap(commandLineOf));
  const label = ROLE_LABELS.find((key) => CONTROLLER_WORD.test(labels[key] ?? ''));
  if (label !== undefined) {
    clues.push({ weight: STRONG, text: `It is labelled ${label}=${labels[label]}.` });
  } else if (CONTROLLER_WORD.test(name)) {
    clues.push({ weight: WEAK, text: 'It is named like a controller.' });
  }
  if (containers.some(({ env }) => env?.some((variable) => /^WATCH_NAMESPACES?$/.test(variable.name)))) {
    clues.push({ weight: WEAK, text: 'It is told which namespace to watch.' });
  }
  if (containers.some(({ readinessProbe }) => readinessProbe?.httpGet?.path?.startsWith('/readyz'))) {
    clues.push({ weight: WEAK, text: 'Its readiness probe asks /readyz.' });
  }
  return clues;
}

/** Only flag names are quoted, never their values. */
export function flagClues(args: string[]): Clue[] {
  // A shell wrapper holds the whole command line in one argument.
  const names = args
    .flatMap((arg) => arg.split(/\s+/))
    .flatMap((word) => /^--?([\w-]+)/.exec(word)?.[1] ?? []);
  const election = names.find((name) => ELECTION_FLAG.test(name));
  const manager = names.find((name) => MANAGER_FLAG.test(name));
  const client = names.find((name) => CLIENT_FLAG.test(name));
  return [
    ...(election ? [{ weight: DECISIVE, text: `It has the leader election flag --${election}.` }] : []),
    ...(manager ? [{ weight: STRONG, text: `It has the controller flag --${manager}.` }] : []),
    ...(client ? [{ weight: WEAK, text: `It has the flag --${client}.` }] : []),
  ];
}
