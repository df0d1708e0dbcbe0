import type { PodFact, WorkloadFact } from '../../observations/facts';
import type { NextStep } from '../../observations/observation';
import type { Manager } from '../../observations/rollout';
import { shellCommand } from '../../text/shell';
import type { RevisionView } from '../../view/rollout';

function throughManager(manager: Manager, { namespace }: WorkloadFact, undo: NextStep[]): NextStep[] {
  switch (manager.tool) {
    case 'helm': {
      const helm = (verb: string): string =>
        shellCommand('helm', '-n', manager.namespace, verb, manager.release);
      return [
        {
          text: 'Helm manages it, and numbers its revisions differently. Find the last good release:',
          command: helm('history'),
        },
        { text: 'Go back to the release before this one, or add its number:', command: helm('rollback') },
      ];
    }
    case 'argocd':
      return [
        {
          text: 'Argo CD manages it, and would restore this revision. Revert the commit, or first stop automatic sync:',
          command: shellCommand('argocd', 'app', 'set', manager.application, '--sync-policy', 'none'),
        },
        {
          text: 'Then go back to its previous sync:',
          command: shellCommand('argocd', 'app', 'rollback', manager.application),
        },
      ];
    case 'flux': {
      const flux = (verb: string): string =>
        shellCommand('flux', '-n', manager.namespace, verb, manager.kind.toLowerCase(), manager.name);
      return [
        {
          text: 'Flux manages it, and would restore this revision. Suspend that first:',
          command: flux('suspend'),
        },
        ...undo,
        { text: 'Revert the commit, and then resume:', command: flux('resume') },
      ];
    }
    case 'olm':
      return [
        {
          text: 'OLM manages it, would restore this revision, and cannot downgrade. Delete its Subscription and ClusterServiceVersion, then subscribe again with the last good version as startingCSV and manual approval. Look at both first:',
          command: `${shellCommand('kubectl', '-n', namespace, 'get', 'subscriptions.operators.coreos.com')}\n${shellCommand('kubectl', '-n', namespace, 'get', 'csv', manager.clusterServiceVersion)}`,
        },
      ];
  }
}

/** `stuck` are the pods of the wanted revision that fail. */
export function wayBack(workload: WorkloadFact, target: RevisionView, stuck: PodFact[]): NextStep[] {
  const { namespace, kind, name, rollout } = workload;
  const kubectl = (...words: string[]): string => shellCommand('kubectl', '-n', namespace, ...words);
  const ref = `${kind.toLowerCase()}/${name}`;
  const toRevision = target.number === null ? [] : [`--to-revision=${target.number}`];
  const undo: NextStep[] = [
    ...(rollout?.paused
      ? [
          {
            text: 'A paused rollout cannot be undone. Resume it:',
            command: kubectl('rollout', 'resume', ref),
          },
        ]
      : []),
    {
      text: `Go back to ${target.number === null ? 'the revision before' : `revision ${target.number}`}:`,
      command: kubectl('rollout', 'undo', ref, ...toRevision),
    },
  ];
  // A StatefulSet waits for a broken pod to be Ready before it replaces it, even to undo.
  const staysStuck = stuck.length > 0 && (kind === 'StatefulSet' || rollout?.strategy === 'OnDelete');
  const replace = {
    text: 'It will not replace the broken pods by itself, so then delete them:',
    command: kubectl('delete', 'pod', ...stuck.slice(0, 20).map((pod) => pod.name)),
  };
  return [
    ...(rollout?.manager ? throughManager(rollout.manager, workload, undo) : undo),
    ...(staysStuck ? [replace] : []),
  ];
}
