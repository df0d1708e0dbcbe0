import { workloadKinds } from '../../../lib/kube/kinds/registry';
import type { ControllerEntry } from '../../../lib/view/entry';
import { CommandError } from '../invocation';

export interface Target {
  /** Null for a bare name, which matches any kind. */
  kind: string | null;
  name: string;
}

const kinds = [...workloadKinds, { kind: 'Pod', api: '/api/v1', resource: 'pods', shortName: 'po' }];

/** Reads `KIND/NAME` in any of kubectl's spellings, or a bare name. */
export function parseTarget(text: string): Target {
  const [, spelling, name] = /^(?:([^/]+)\/)?([^/\s]+)$/.exec(text) ?? [];
  if (!name)
    throw new CommandError(
      `"${text}" is not KIND/NAME, such as deploy/db-operator. The namespace goes in -n.`,
    );
  if (!spelling) return { kind: null, name };
  const kind = kinds.find((each) => {
    const [, , group, version] = each.api.split('/');
    const suffixes = version ? ['', `.${group}`, `.${version}.${group}`] : [''];
    const names = [each.kind.toLowerCase(), each.resource, each.shortName];
    return names.some((name) => suffixes.some((suffix) => name + suffix === spelling.toLowerCase()));
  })?.kind;
  if (!kind) {
    throw new CommandError(
      `"${spelling}" is not a kind that whyz watches. Use ${workloadKinds.map(({ shortName }) => shortName).join(', ')} or pod; the namespace goes in -n.`,
    );
  }
  return { kind, name };
}

export function isTarget(entry: ControllerEntry, { kind, name }: Target): boolean {
  return entry.name === name && (kind === null || entry.kind === kind);
}
