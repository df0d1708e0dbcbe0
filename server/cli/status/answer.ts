import type { BlindSpot } from '../../../lib/observations/observation';
import { listOf } from '../../../lib/text/format';
import type { Report } from '../../feed/report';
import { CommandError } from '../invocation';
import { isTarget, type Target } from './target';
import { workloadKind, workloadResources } from '../../../lib/kube/kinds/registry';

/** Narrows the report to what was asked. Throws where an empty answer would pass for good news. */
export function answerTo(report: Report, target: Target | null, namespaces: string[]): Report {
  const { source } = report;
  const controllers = report.controllers.filter((entry) => !target || isTarget(entry, target));
  if (controllers.length > 0) return { ...report, controllers };

  const resources = target?.kind ? [workloadKind(target.kind)?.resource ?? 'pods'] : workloadResources;
  const hiding = source.blindSpots.filter((spot) => resources.includes(spot.resource));
  const narrowed = source.blindSpots.some((spot) => spot.resource === 'workloads');
  const unnamed = narrowed ? "in the context's namespace" : 'in any namespace';
  const where = namespaces.length > 0 ? `in ${listOf(namespaces)}` : unnamed;
  const problem = hiding[0]?.problem.replace(/\.$/, '');

  if (problem && coversEverything(hiding, resources, namespaces)) {
    const hint = namespaces.length > 0 ? '' : ' If you may read some namespaces, name them with -n.';
    throw new CommandError(`Cannot list ${listOf(resources)} ${where}: ${problem}.${hint}`);
  }
  if (target) {
    const place = source.recording
      ? `${where} of the recording`
      : source.past
        ? `${where} at that time`
        : where;
    const doubt = problem ? ` It may be hidden: ${problem}.` : '';
    throw new CommandError(
      `There is no ${target.kind ?? 'workload'} named "${target.name}" ${place}.${doubt}`,
    );
  }
  if (!source.surveyed) throw new CommandError('The recording ends before any controller was seen.');
  return report;
}

function coversEverything(spots: BlindSpot[], resources: string[], namespaces: string[]): boolean {
  return resources.every((resource) => {
    const blindIn = spots.filter((spot) => spot.resource === resource).map((spot) => spot.namespace);
    return (
      blindIn.includes(null) || (namespaces.length > 0 && namespaces.every((name) => blindIn.includes(name)))
    );
  });
}

/** A refusal has a remedy, and is a lasting limit. This is for a fault that left verdicts open. */
export function refuseIncomplete({ source }: Report): void {
  const unread = source.blindSpots.find(({ resource, remedy }) => resource === 'pods' && !remedy);
  if (unread) throw new CommandError(`The answer is incomplete: ${unread.problem}`);
}
