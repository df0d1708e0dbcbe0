import type { CauseRule, Diagnosis } from '../rule';
import { describeOutage } from '../work/outage-text';

export const reconcilesFailing: CauseRule = {
  id: 'reconciles-failing',
  label: 'Reconciles failing',
  fromOutage(outage, attempt): Diagnosis {
    return describeOutage(outage, outage.lead, attempt);
  },
};
