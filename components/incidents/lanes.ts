import type { ControllerKey } from '../../lib/observations/key';
import type { Incident, IncidentReport } from '../../lib/view/incident';
import { percentOf } from '../charts/scale';
import { spanOf } from './span';

export interface Bar {
  incident: Incident;
  /** From 0 to 100. */
  left: number;
  width: number;
}

export interface Lane {
  key: ControllerKey;
  namespace: string;
  name: string;
  count: number;
  bars: Bar[];
}

/** Bars narrower than this share of the axis are drawn at the same size, and would cover each other. */
const slotPercent = 0.4;

function barsOf(incidents: Incident[], report: IncidentReport): Bar[] {
  const slots = new Map<string, Bar>();
  for (const incident of incidents) {
    const { from, to } = spanOf(incident, report.now);
    const left = percentOf(from, report);
    const width = percentOf(to, report) - left;
    const slot = `${incident.verdict} ${Math.floor(left / slotPercent)}`;
    if (width >= (slots.get(slot)?.width ?? 0)) slots.set(slot, { incident, left, width });
  }
  return [...slots.values()];
}

/** A lane for each controller: those still in trouble first, then by how long they were failing. */
export function lanesOf(incidents: Incident[], report: IncidentReport): Lane[] {
  const byKey = new Map<ControllerKey, [Incident, ...Incident[]]>();
  for (const incident of incidents) {
    const own = byKey.get(incident.key);
    if (own) own.push(incident);
    else byKey.set(incident.key, [incident]);
  }
  return [...byKey.values()]
    .map((own) => {
      const [{ key, namespace, name }] = own;
      const failing = own
        .filter(({ verdict }) => verdict === 'failing')
        .map((each) => spanOf(each, report.now));
      return {
        lane: { key, namespace, name, count: own.length, bars: barsOf(own, report) },
        isOpen: own.some(({ to }) => to === null),
        failingMs: failing.reduce((sum, { from, to }) => sum + to - from, 0),
      };
    })
    .sort(
      (a, b) =>
        Number(b.isOpen) - Number(a.isOpen) ||
        b.failingMs - a.failingMs ||
        a.lane.key.localeCompare(b.lane.key),
    )
    .map(({ lane }) => lane);
}
