import type { ControllerKey } from '../../lib/observations/key';

export interface HistoryScope {
  /** The context's name. */
  cluster: string;
  /** Empty for every namespace. */
  namespaces: string[];
  /** What suggested commands must name, when it is not kubectl's current context. */
  kubeContext?: string | null;
}

export function inScope({ namespaces }: Pick<HistoryScope, 'namespaces'>, key: ControllerKey): boolean {
  return namespaces.length === 0 || namespaces.includes(key.split('/')[0] ?? '');
}
