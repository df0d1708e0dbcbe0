import type { WorkloadKind } from '../../../lib/observations/facts';
import type { ControllerEntry } from '../../../lib/view/entry';
import { CommandError } from '../invocation';

export interface Target {
  /** Null for a bare name, which matches any kind. */
  kind: WorkloadKind | null;
  name: string;
}

const spellings: [WorkloadKind, RegExp][] = [
  ['Deployment', /^(deploy|deployments?)((\.v1)?\.apps)?$/i],
  ['DaemonSet', /^(ds|daemonsets?)((\.v1)?\.apps)?$/i],
  ['StatefulSet', /^(sts|statefulsets?)((\.v1)?\.apps)?$/i],
  ['Pod', /^(po|pods?)$/i],
];

/** Reads `KIND/NAME` in any of kubectl's spellings, or a bare name. */
export function parseTarget(text: string): Target {
  const [, spelling, name] = /^(?:([^/]+)\/)?([^/\s]+)$/.exec(text) ?? [];
  if (!name)
    throw new CommandError(
      `"${text}" is not KIND/NAME, such as deploy/db-operator. The namespace goes in -n.`,
    );
  if (!spelling) return { kind: null, name };
  const kind = spellings.find(([, pattern]) => pattern.test(spelling))?.[0];
  if (!kind) {
    throw new CommandError(
      `"${spelling}" is not a kind that whyz watches. Use deploy, ds, sts or pod; the namespace goes in -n.`,
    );
  }
  return { kind, name };
}

export function isTarget(entry: ControllerEntry, { kind, name }: Target): boolean {
  return entry.name === name && (kind === null || entry.kind === kind);
}
