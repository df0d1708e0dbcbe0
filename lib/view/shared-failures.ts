import type { ControllerKey } from '../observations/key';
import type { ControllerEntry } from './entry';
import type { CauseId, PlacedFinding } from './finding';

/** Controllers that fail together for one reason. */
export interface SharedFailure {
  title: string;
  cause: CauseId;
  keys: ControllerKey[];
}

/** The thing outside the controllers that a cause points at, in words that are equal when the thing is. */
function outsideFault({ id, subject }: PlacedFinding<CauseId>): string | null {
  switch (id) {
    case 'apiserver-unreachable':
    case 'leader-election-lost':
      return 'lost the API server or their leases: check the control plane first';
    case 'network-not-ready':
      return 'get no pod network: check the network plugin first';
    case 'api-discovery-failed':
    case 'dependency-unreachable':
      return subject && `cannot reach ${subject}`;
    case 'crd-missing':
      return subject && `need ${subject}, which the cluster does not serve`;
    case 'image-pull': {
      const registry = /^([\w-]{1,63}(?:\.[\w-]{1,63}){1,10}(?::\d{1,5})?)\//.exec(subject ?? '')?.[1];
      return registry ? `cannot pull their images from ${registry}` : null;
    }
    default:
      return null;
  }
}

export function sharedFailures(entries: ControllerEntry[]): SharedFailure[] {
  const byFault = new Map<string, { cause: CauseId; keys: ControllerKey[] }>();
  for (const { key, cause, verdict } of entries) {
    const fault = cause && verdict === 'failing' ? outsideFault(cause) : null;
    if (cause && fault)
      byFault.set(fault, { cause: cause.id, keys: [...(byFault.get(fault)?.keys ?? []), key] });
  }
  return [...byFault]
    .filter(([, { keys }]) => keys.length > 1)
    .map(([fault, group]) => ({ title: `${group.keys.length} controllers ${fault}`, ...group }))
    .sort((a, b) => b.keys.length - a.keys.length);
}
