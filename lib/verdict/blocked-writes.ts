import { shellCommand } from '../text/shell';
import type { BlockedWrites } from '../view/rollout';
import type { Assessment } from './assessment';

/** One Ready pod is enough to keep a webhook answering. */
export function blockedWritesOf({ controller }: Assessment): BlockedWrites[] {
  if (controller.workload.ready > 0) return [];
  return controller.webhooks.map(({ kind, configuration, name, writes, narrowed }) => ({
    webhook: name,
    writes,
    narrowed,
    remedy: {
      text: 'To let these writes through unchecked until it is back, make the webhook fail open. Set it back to Fail afterwards:',
      command: shellCommand(
        'kubectl',
        'patch',
        kind.toLowerCase(),
        configuration,
        '-p',
        JSON.stringify({ webhooks: [{ name, failurePolicy: 'Ignore' }] }),
      ),
    },
  }));
}
