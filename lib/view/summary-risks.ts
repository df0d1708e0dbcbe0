import type { ControllerEntry } from './entry';

/** How much of a restart whyz could judge. Only `all` lets an empty list of risks stand unqualified. */
export function extentChecked({ risks, unchecked = [] }: ControllerEntry): 'all' | 'part' | 'none' {
  if (!risks || (risks.length === 0 && unchecked.some(({ id }) => id === null))) return 'none';
  return unchecked.length > 0 ? 'part' : 'all';
}

export function hasRisk({ risks = [] }: ControllerEntry): boolean {
  return risks.length > 0;
}

export function risksTitle(isPast: boolean): string {
  return isPast ? 'If it had restarted then' : 'If it restarted now';
}
