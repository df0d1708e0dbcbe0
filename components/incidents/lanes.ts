import type { ControllerKey } from '../../lib/observations/key';
import type { Span } from '../../lib/view/detail';
import type { Incident, IncidentReport } from '../../lib/view/incident';
import { overlaps, percentOf } from '../charts/scale';
import { spanOf } from './span';

export interface Bar {
  incident: Incident;
  verdict: Incident['verdict'];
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

/** Time from before the history takes up this much of an axis, at most, beside the rest. */
const unknownShare = 0.15;

/** A young history would be squeezed into the end of a long range. */
export function axisOf({ from, to, keptSince }: IncidentReport): Span {
  if (keptSince === null || keptSince >= to) return { from, to };
  return { from: Math.max(from, keptSince - (to - keptSince) * unknownShare), to };
}

/** A failure may give way to a warning, which can last for days. */
function stretchesOf(incident: Incident, now: number): (Span & Pick<Incident, 'verdict'>)[] {
  const { from, to } = spanOf(incident, now);
  const { verdict, failingUntil } = incident;
  if (failingUntil === undefined) return [{ from, to, verdict }];
  return [
    { from, to: failingUntil, verdict },
    { from: failingUntil, to, verdict: 'at-risk' },
  ];
}

function barsOf(incidents: Incident[], report: IncidentReport): Bar[] {
  const axis = axisOf(report);
  const slots = new Map<string, Bar>();
  for (const incident of incidents) {
    for (const { from, to, verdict } of stretchesOf(incident, report.now).filter((each) =>
      overlaps(each, axis),
    )) {
      const left = percentOf(from, axis);
      const width = percentOf(to, axis) - left;
      const slot = `${verdict} ${Math.floor(left / slotPercent)}`;
      if (width >= (slots.get(slot)?.width ?? 0)) slots.set(slot, { incident, verdict, left, width });
    }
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
        .flatMap((each) => stretchesOf(each, report.now))
        .filter(({ verdict }) => verdict === 'failing');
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
