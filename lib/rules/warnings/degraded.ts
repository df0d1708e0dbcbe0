import type { Attempt } from '../../attempt/attempt';
import type { NextStep } from '../../observations/observation';
import { onWorkload, step } from '../kit/commands';
import type { Warning, WarningRule } from '../rule';
import { describeOutage } from '../work/outage-text';

function accept(part: string, attempt: Attempt): NextStep[] {
  // A comma would part the annotation's list.
  if (attempt.saved || part.includes(',')) return [];
  const earlier = (attempt.settings.ignore ?? []).map(({ id, subject }) =>
    subject ? `${id}=${subject}` : id,
  );
  const annotation = `whyz/ignore=${[...new Set([...earlier, `degraded=${part}`])].join()}`;
  return [
    step(
      'If the team does not need this part, accept it:',
      onWorkload(attempt, ['annotate', '--overwrite'], annotation),
    ),
  ];
}

export const degraded: WarningRule = {
  id: 'degraded',
  label: 'Partly working',
  forOutage(outage, attempt): Warning {
    const { part, root } = outage;
    const lead = outage.failure?.line.milestone && root?.subject === part ? '' : outage.lead;
    const found = describeOutage(
      outage,
      attempt.isSidecar ? `Sidecar ${attempt.container?.name} is in trouble` : lead,
      attempt,
    );
    return { ...found, subject: part, nextSteps: [...found.nextSteps, ...accept(part, attempt)] };
  },
};
