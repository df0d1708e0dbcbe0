import type { Framework, Milestone } from './read/framework';
import { means, sourceFailing, workersStarted } from './read/wording';

const failed =
  /^(?:Reconciliation of \w{1,20}|Queued reconciliation for the entity of type \S{1,200}) for "?(\w{1,100})\/([\w.-]{1,253})"? failed/;

// It logs that a watcher has started, which does not prove that its list arrived. It logs no successful
// reconcile, names no object’s namespace, and exports no metrics.
export const kubeOps: Framework = {
  name: 'KubeOps',
  signature: /\bKubeOps\.Operator\./,
  election: { standsAgain: true },
  milestones: [
    ...means<Milestone>({ kind: 'shutdown' }, /^Application is shutting down/),
    { pattern: /^Started resource watcher for (\S{1,200})\.$/, read: (_, [, loop]) => workersStarted(loop) },
    ...means<Milestone>({ kind: 'lease-acquired', lease: null }, /^This instance started leading/),
    ...means<Milestone>({ kind: 'lease-lost', lease: null }, /^This instance stopped leading/),
    {
      pattern: /^There was an error while watching the resource "?(?:[\w.]{1,200}\.)?(\w{1,100})/,
      read: (_, match) => sourceFailing(match[1], match.input),
    },
  ],
  // It tries again only at the object's next change.
  reconciles: means({ failed: true, retryMs: Infinity }, failed),
  origin: ({ message }) => {
    const [, loop, object] = failed.exec(message) ?? [];
    return { loop, object };
  },
  phrases: {
    apiClient:
      /\bk8s\.(?:Autorest\.|KubernetesException)|\bV\d\w{1,100} watcher\b|Microsoft\.Rest\.HttpOperationException: Operation returned/,
  },
};
