import type { CauseRule, Diagnosis } from '../rule';
import { describeOutage } from '../work/outage-text';

export const reconcilesFailing: CauseRule = {
  id: 'reconciles-failing',
  label: 'Reconciles failing',
  meaning:
    'It is up, and none of its work succeeds, for a reason that no other rule names. When a rule does name the commonest error, that is the cause instead.',
  signs:
    'Every loop that has work keeps failing, and no success is seen since. The same error must strike several objects, since one object may be at fault itself.',
  fix: 'Read the error that the finding quotes, and the log around it. A restart rarely helps, because the process itself is sound.',
  fromOutage(outage, attempt): Diagnosis {
    return describeOutage(outage, outage.lead, attempt);
  },
};
