import type { Lab } from '../../cluster/lab';
import { until } from '../../cluster/wait';
import type { Scenario } from '../builders/scenario';

/** One program in one condition. */
export interface State extends Scenario {
  /** What is really wrong. */
  truth: string;
  /**
   * Call it after `install`. It resolves once the cluster shows the condition, breaking the running
   * program first if that is what it takes.
   */
  bringAbout(lab: Lab): Promise<unknown>;
}

export interface States {
  sound: State;
  brokenAtStart: State;
  brokenWhileReady: State;
}

/** Generous, since some twenty programs start at once. */
export const PATIENCE_MS = 180_000;

export function untilReady(lab: Lab, { namespace, name }: Scenario): Promise<string> {
  const timeout = `--timeout=${PATIENCE_MS}ms`;
  return lab.kubectl(['rollout', 'status', '-n', namespace, `deployment/${name}`, timeout]);
}

export async function untilLogged(lab: Lab, { namespace, name }: Scenario, words: RegExp): Promise<void> {
  const probe = async (): Promise<boolean> =>
    words.test(await lab.kubectl(['logs', '-n', namespace, `deployment/${name}`]));
  await until(`${namespace}/${name} to log ${words}`, probe, PATIENCE_MS);
}

/** Waits for the work to show: `kubectl get` with these words must list `count` objects or more. */
export async function untilListed(
  lab: Lab,
  { namespace }: Scenario,
  query: string[],
  count: number,
): Promise<void> {
  const probe = async (): Promise<boolean> =>
    (await lab.kubectl(['get', '-n', namespace, '-o', 'name', ...query])).split('\n').length > count;
  await until(`${count} of ${query.join(' ')} in ${namespace}`, probe, PATIENCE_MS);
}
