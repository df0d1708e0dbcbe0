import type { ControllerEntry } from '../../lib/view/entry';
import { causeLabels, warningLabels, type PlacedFinding } from '../../lib/view/finding';

export const findingLabels = { ...causeLabels, ...warningLabels };

/** The finding that the headline states. */
export function leadFinding({ cause, warnings, verdict }: ControllerEntry): PlacedFinding | undefined {
  return cause ?? (verdict === 'at-risk' ? warnings[0] : undefined);
}
