import type { CoreV1Event } from '@kubernetes/client-node';
import type { EventFact } from '../observations/facts';
import { textOf, timeOf, type Raw } from './raw';

/** Reads both the classic fields and those that the newer recorder writes instead. */
export function eventFact(event: Raw<CoreV1Event>): EventFact {
  const { involvedObject: about, metadata, series } = event;
  const firstAt =
    timeOf(event.firstTimestamp) ?? timeOf(event.eventTime) ?? timeOf(metadata.creationTimestamp);
  return {
    uid: metadata.uid ?? '',
    about: {
      kind: about.kind ?? '',
      name: about.name ?? '',
      uid: about.uid || null,
      container: /^spec\.\w+\{(.+)\}$/.exec(about.fieldPath ?? '')?.[1] ?? null,
    },
    type: event.type === 'Warning' ? 'Warning' : 'Normal',
    reason: textOf(event.reason) ?? '',
    message: textOf(event.message) ?? '',
    count: series?.count || event.count || 1,
    firstAt,
    lastAt: timeOf(series?.lastObservedTime) ?? timeOf(event.lastTimestamp) ?? firstAt,
  };
}
