/** What a viewer may see of a namespace. `pods` is everything but what was taken from logs. */
export type Access = 'nothing' | 'pods' | 'logs';

/** A viewer's own RBAC, as far as it bears on what whyz shows. */
export interface Rights {
  /** What they may see in every namespace, known or not. */
  everywhere: Access;
  /** Where they may see more than that. */
  namespaces: ReadonlyMap<string, Access>;
}

export const allRights: Rights = { everywhere: 'logs', namespaces: new Map() };

/** Something that belongs to no namespace takes the right to see every one. */
export function accessTo({ everywhere, namespaces }: Rights, namespace: string | null): Access {
  const here = namespace === null ? undefined : namespaces.get(namespace);
  return everywhere === 'logs' || here === undefined || here === 'nothing' ? everywhere : here;
}
