import type { ControllerKey } from '../../lib/observations/key';
import type { BlindSpot, Observation } from '../../lib/observations/observation';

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

export function isSpotInScope(scope: HistoryScope, { namespace }: BlindSpot): boolean {
  return namespace === null || inScope(scope, namespace);
}

/** Without the blind spots of other namespaces. `permitted` then drops their clearing too. */
export function* withinScope(
  observations: Iterable<Observation>,
  scope: HistoryScope,
): Generator<Observation> {
  for (const each of observations)
    if (each.type !== 'blind-spot' || isSpotInScope(scope, each.spot)) yield each;
}
