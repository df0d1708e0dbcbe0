import { causeLabels, warningLabels } from './finding';
import type { Incident } from './incident';
import { outsideFault } from './shared-failures';

interface IncidentGroup {
  title: string;
  incidents: Incident[];
}

const togetherMs = 120_000;
const labels = { ...causeLabels, ...warningLabels };

/** Ends "3 controllers …", in words that are equal when the cause is. Null when nothing ties it to others. */
function likenessOf({ cause, beganUnobserved }: Incident): string | null {
  const fault = outsideFault(cause);
  if (fault) return fault;
  // Two unknown causes are not one, and two that were found together need not have begun together.
  return cause.id === 'unknown' || beganUnobserved ? null : `at about the same time: ${labels[cause.id]}`;
}

/** The incidents of several controllers that began together with one cause, oldest first. */
export function groupIncidents(incidents: Incident[]): IncidentGroup[] {
  const groups: { likeness: string; from: number; members: Incident[] }[] = [];
  const newest = new Map<string, (typeof groups)[number]>();
  for (const incident of incidents.toSorted((a, b) => a.from - b.from)) {
    const likeness = likenessOf(incident);
    if (likeness === null) continue;
    let group = newest.get(likeness);
    if (!group || incident.from - group.from > togetherMs) {
      group = { likeness, from: incident.from, members: [] };
      groups.push(group);
      newest.set(likeness, group);
    }
    group.members.push(incident);
  }
  return groups.flatMap(({ likeness, members }) => {
    const controllers = new Set(members.map(({ key }) => key)).size;
    return controllers > 1 ? { title: `${controllers} controllers ${likeness}`, incidents: members } : [];
  });
}
