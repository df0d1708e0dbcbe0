import { isBuiltInGroup, isBuiltInKind } from '../../kube/built-in';
import type { NextStep } from '../../observations/observation';
import { shellCommand } from '../../text/shell';

/** How to get a kind served, and how to see what is. */
export function installSteps(
  name: string | null,
  version: string | null,
  group: string | undefined,
): [NextStep, NextStep] {
  const isBuiltIn = group ? isBuiltInGroup(group) : isBuiltInKind(name ?? '');
  return [
    {
      text: isBuiltIn
        ? `${version ?? name} is a built-in API that this cluster’s version lacks or has switched off. Run a release of this controller that fits the cluster, or configure it to do without.`
        : `Install the CRD for ${name ?? 'it'} from this controller’s release. helm upgrade skips a chart’s crds folder.`,
    },
    {
      text: `See what the cluster serves${group ? ' in that group' : ''}:`,
      command: shellCommand('kubectl', 'api-resources', ...(group ? [`--api-group=${group}`] : [])),
    },
  ];
}
