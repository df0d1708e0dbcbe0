import type { Attempt } from '../attempt/attempt';
import type { NextStart, StartSpec } from '../observations/next-start';
import type { Diagnosis } from '../rules/rule';
import type { Unchecked } from '../view/entry';
import type { CauseId } from '../view/finding';
import type { Needs } from './needs';

/** All that a risk's rule may read. */
export interface Prospect {
  next: NextStart;
  spec: StartSpec;
  needs: Needs;
  /** Newest first, without sidecars. */
  attempts: Attempt[];
  /** Of every container. */
  all: Attempt[];
  lastStart: Attempt | undefined;
  /** The start that is to come, for the suggested commands. `from` is the run that the evidence is of. */
  coming(from?: Attempt): Attempt;
}

/** It has the id of the cause that would follow. */
export interface Risk extends Diagnosis {
  id: CauseId;
  about: Attempt;
}

export type Outcome = Risk | Unchecked;

export type RiskRule = (prospect: Prospect) => Outcome[];

export function unchecked(id: CauseId | null, why: string): Unchecked {
  return { id, why, remedy: null };
}

/** What the collectors could not read, as far as it bears on one risk. */
export function unread(
  { next }: Prospect,
  about: NextStart['unread'][number]['about'],
  id: CauseId,
): Unchecked[] {
  return next.unread.filter((each) => each.about === about).map(({ why }) => unchecked(id, why));
}
