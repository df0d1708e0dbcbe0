import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { shellCommand } from '../../text/shell';
import { kubectl } from './commands';

const purpose =
  'Get its stack while it hangs. SIGQUIT makes a Go process log it and exit, and whyz reads it from there';

/** Only where process 1 is surely the container's own, and the debugger may start and signal it. */
function quitCommand(attempt: Attempt): string | null {
  const { pod, container } = attempt;
  if (!pod?.name || pod.pidNamespace !== 'container' || pod.isStatic || !container?.runAs) return null;
  const { user, nonRoot } = container.runAs;
  const debug = (...flags: string[]): string =>
    kubectl(
      attempt,
      'debug',
      pod.name,
      '--image=busybox',
      `--target=${container.name}`,
      ...flags,
      '--',
      'kill',
      '-QUIT',
      '1',
    );
  if (!user) return nonRoot ? null : debug('--profile=baseline');
  const custom = JSON.stringify({ securityContext: { runAsUser: user } });
  return `${shellCommand('echo', custom)} |\n${debug('--profile=restricted', '--custom=/dev/stdin')}`;
}

export function askForStack(attempt: Attempt): NextStep {
  const command = quitCommand(attempt);
  return command
    ? { text: `${purpose}:`, command }
    : {
        text: `${purpose}. Send it on the pod’s node, to the pid that crictl inspect gives for the container.`,
      };
}
