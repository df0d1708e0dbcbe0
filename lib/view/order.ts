import { verdicts, type ControllerEntry } from './entry';

/** Worst first, then by name, so that rows hold still while their numbers change. */
export function compareEntries(a: ControllerEntry, b: ControllerEntry): number {
  return (
    verdicts.indexOf(a.verdict) - verdicts.indexOf(b.verdict) || Number(a.key > b.key) - Number(a.key < b.key)
  );
}
