import type { ControllerKey } from '../observations/key';
import type { ControllerEntry } from './entry';
import { traitsOf, type CauseId, type PlacedFinding } from './finding';

/** Controllers that fail together for one reason. */
export interface SharedFailure {
  title: string;
  cause: CauseId;
  keys: ControllerKey[];
}

/** The thing outside the controllers that a cause points at, in words that are equal when the thing is. */
export function outsideFault(cause: PlacedFinding): string | null {
  const { shared = '' } = traitsOf(cause);
  const host = /^([\w-]{1,63}(?:\.[\w-]{1,63}){1,10}(?::\d{1,5})?)\//.exec(cause.subject ?? '')?.[1];
  const thing = shared.includes('HOST') ? host : shared.includes('SUBJECT') ? cause.subject : shared;
  return thing ? shared.replace(/HOST|SUBJECT/, () => thing) : null;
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
