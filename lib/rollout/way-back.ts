import type { PodFact, WorkloadFact } from '../observations/facts';
import type { NextStep } from '../observations/observation';
import { listOf } from '../text/format';
import { shellCommand } from '../text/shell';
import type { RevisionView } from '../view/rollout';
import { isCustomKind, workloadKind } from '../kube/kinds/registry';

function undoSteps({ namespace, kind, name, rollout }: WorkloadFact, target: RevisionView): NextStep[] {
  if (isCustomKind(kind))
    return [{ text: `Go back to revision ${target.number ?? target.hash}, with the ${kind}’s own tool.` }];
  const rolloutCommand = (verb: string, ...flags: string[]): string =>
    shellCommand('kubectl', '-n', namespace, 'rollout', verb, `${kind.toLowerCase()}/${name}`, ...flags);
  const undo =
    target.number === null
      ? { text: 'Go back to the revision before:', command: rolloutCommand('undo') }
      : {
          text: `Go back to revision ${target.number}:`,
          command: rolloutCommand('undo', `--to-revision=${target.number}`),
        };
  return rollout?.paused
    ? [{ text: 'A paused rollout cannot be undone. Resume it:', command: rolloutCommand('resume') }, undo]
    : [undo];
}

/** `isPrevious`: the target came just before the wanted revision, which is where a manager's bare rollback goes. */
export function wayBack(workload: WorkloadFact, target: RevisionView, isPrevious: boolean): NextStep[] {
  const manager = workload.rollout?.manager;
  const numbered = isPrevious ? [] : ['NUMBER'];
  const which = `the entry that ran ${listOf(target.images)}`;
  const goBack = isPrevious
    ? `Go back one, or add the number of ${which}:`
    : `The one before failed too. Go back with the NUMBER of ${which}:`;
  switch (manager?.tool) {
    case undefined:
      return undoSteps(workload, target);
    case 'helm': {
      const helm = (verb: string, ...rest: string[]): string =>
        shellCommand('helm', '-n', manager.namespace, verb, manager.release, ...rest);
      return [
        {
          text: 'Helm manages it, and numbers its revisions differently. List them:',
          command: helm('history'),
        },
        { text: goBack, command: helm('rollback', ...numbered) },
      ];
    }
    case 'argocd': {
      const argocd = (verb: string, ...rest: string[]): string =>
        shellCommand('argocd', 'app', verb, manager.application, ...rest);
      return [
        {
          text: 'Argo CD manages it, and would restore this revision. Revert the commit, or stop automatic sync and list its syncs:',
          command: `${argocd('set', '--sync-policy', 'none')}\n${argocd('history')}`,
        },
        { text: goBack, command: argocd('rollback', ...numbered) },
      ];
    }
    case 'flux': {
      const flux = (verb: string): string =>
        shellCommand('flux', '-n', manager.namespace, verb, manager.kind.toLowerCase(), manager.name);
      return [
        {
          text: 'Flux manages it, and would restore this revision. Suspend that first:',
          command: flux('suspend'),
        },
        ...undoSteps(workload, target),
        { text: 'Revert the commit, and then resume:', command: flux('resume') },
      ];
    }
    case 'olm': {
      const get = (...words: string[]): string =>
        shellCommand('kubectl', '-n', workload.namespace, 'get', ...words);
      return [
        {
          text: 'OLM manages it, would restore this revision, and cannot downgrade. Delete its Subscription and ClusterServiceVersion, then subscribe again with the last good version as startingCSV and manual approval. Look at both first:',
          command: `${get('subscriptions.operators.coreos.com')}\n${get('csv', manager.clusterServiceVersion)}`,
        },
      ];
    }
  }
}

export function replaceStuck({ namespace, kind, rollout }: WorkloadFact, stuck: PodFact[]): NextStep[] {
  if (stuck.length === 0 || (!workloadKind(kind)?.keepsBrokenPods && rollout?.strategy !== 'OnDelete'))
    return [];
  const names = stuck.slice(0, 20).map((pod) => pod.name);
  const text = 'It does not replace broken pods by itself. Once the right revision is wanted, delete them:';
  return [{ text, command: shellCommand('kubectl', '-n', namespace, 'delete', 'pod', ...names) }];
}
