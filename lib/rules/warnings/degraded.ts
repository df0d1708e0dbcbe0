import type { Attempt } from '../../attempt/attempt';
import { onWorkload, step } from '../kit/commands';
import type { Advice, Warning, WarningRule } from '../rule';
import { describeOutage } from '../work/outage-text';

function accept(part: string, attempt: Attempt): Advice {
  // A comma would part the annotation's list.
  if (attempt.isSnapshot || part.includes(',')) return null;
  const earlier = (attempt.settings.ignore ?? []).map(({ id, subject }) =>
    subject ? `${id}=${subject}` : id,
  );
  const annotation = `whyz/ignore=${[...new Set([...earlier, `degraded=${part}`])].join()}`;
  return step(
    'If the team does not need this part, accept it:',
    onWorkload(attempt, ['annotate', '--overwrite'], annotation),
  );
}

export const degraded: WarningRule = {
  id: 'degraded',
  label: 'Partly working',
  meaning:
    'A part of the controller is out, while the rest works or whyz cannot tell. There is one warning for each part, and its subject is the loop or the kind.',
  signs:
    'One loop’s reconciles or one informer’s lists keep failing, one loop never syncs or its workers never return, or the controller says that it runs without a kind. One object that fails because of its own spec is not a warning: the controller’s page names it.',
  fix: 'Follow the steps for the reason that the warning gives. If the team does not need that part, accept it with the annotation `whyz/ignore: degraded=SUBJECT`.',
  forOutage(outage, attempt): Warning {
    const { part, root } = outage;
    const lead = outage.failure?.line.milestone && root?.subject === part ? '' : outage.lead;
    const found = describeOutage(
      outage,
      attempt.isSidecar ? `Sidecar ${attempt.container?.name} is in trouble` : lead,
      attempt,
    );
    return { ...found, subject: part, nextSteps: [...found.nextSteps, accept(part, attempt)] };
  },
};
