import { endedUnobserved } from './ending';
import type { IncidentRecord } from './record';
import { hasCause, reopens } from './trouble';

function isSame(stored: IncidentRecord, own: IncidentRecord, seenAt: number): boolean {
  const bothSawIt = own.openedAt <= (stored.to ?? Math.max(seenAt, stored.lastSeenAt));
  if (bothSawIt) return own.from < (stored.to ?? Infinity);
  const causeId = own.causes.full.id;
  if (stored.to !== null) return reopens(stored, causeId, own.site, own.openedAt);
  const isOfOneWorkload = own.site.workloadUid === stored.site.workloadUid;
  if (own.beganUnobserved) return isOfOneWorkload && hasCause(stored, causeId);
  return reopens({ ...stored, to: stored.lastSeenAt }, causeId, own.site, own.openedAt);
}

function merged(stored: IncidentRecord, own: IncidentRecord): IncidentRecord {
  const { from, openedAt, beganUnobserved } = stored;
  const { worstAt, verdict, severity, causes, revision } = own.severity > stored.severity ? own : stored;
  // Neither knows when in its span nothing reconciled, so all of the time that both saw counts once.
  const sharedMs = Math.max(
    0,
    Math.min(stored.lastSeenAt, own.lastSeenAt) - Math.max(openedAt, own.openedAt),
  );
  const bothMs = Math.min(sharedMs, stored.notReconcilingMs, own.notReconcilingMs);
  return {
    ...own,
    ...{ from, openedAt, beganUnobserved, worstAt, verdict, severity, causes, revision },
    to: own.to === null ? null : Math.max(own.to, stored.lastSeenAt),
    lastSeenAt: Math.max(own.lastSeenAt, stored.lastSeenAt),
    notReconcilingMs: stored.notReconcilingMs + own.notReconcilingMs - bothMs,
    failingUntil: own.verdict === verdict ? own.failingUntil : (stored.failingUntil ?? stored.lastSeenAt),
    site: own.verdict === verdict ? own.site : stored.site,
  };
}

/**
 * Another whyz kept `stored`, each controller's latest, until `seenAt`, and this one kept `own` in memory.
 * Gives the records to save, the stored ones among them. A new tracker goes on from these, since an incident
 * that both saw keeps the stored `from`.
 */
export function joinIncidents(
  stored: IncidentRecord[],
  own: IncidentRecord[],
  seenAt: number,
): IncidentRecord[] {
  const byAge = (a: IncidentRecord, b: IncidentRecord): number => a.from - b.from;
  const latest = new Map(stored.toSorted(byAge).map((record) => [record.key, record]));
  const theirs = new Map(latest);
  const settled: IncidentRecord[] = [];
  for (const record of own.toSorted(byAge)) {
    const { key, to } = record;
    const [before, their] = [latest.get(key), theirs.get(key)];
    // The other whyz saw all of it, and saved it as this record or an older one.
    if (
      their &&
      to !== null &&
      (to <= their.from || (their.to !== null && record.from <= their.to && to <= seenAt))
    )
      continue;
    if (before && before.from === their?.from && isSame(before, record, seenAt)) {
      latest.set(key, merged(before, record));
      continue;
    }
    if (before) settled.push(before.to === null ? endedUnobserved(before, 'in other trouble') : before);
    const earliest = before ? Math.max(before.to ?? before.lastSeenAt, before.from + 1) : record.from;
    const from = Math.max(record.from, earliest);
    latest.set(key, { ...record, from, to: to === null ? null : Math.max(from, to) });
  }
  return [...settled, ...latest.values()].sort(byAge);
}
