import { isDeepStrictEqual } from 'node:util';
import { eventFact } from '../../lib/kube/event';
import { possibleOwners, workloadOfEvent, type WorkloadName } from '../../lib/kube/ownership';
import type { WatchedPod } from '../../lib/kube/pod';
import type { EventFact } from '../../lib/observations/facts';
import type { ControllerKey } from '../../lib/observations/key';
import { onAbort } from '../system/deadline';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { CROWDED_EVENTS, MAX_STRAY_EVENTS } from '../collect/limits';
import { EventSources } from './event-sources';

/** A controller's interest in the events about one object. */
interface Claim extends WorkloadName {
  controller: ControllerKey;
  uid: string;
}

/** The events of one namespace. Each waits here until a controller claims the object that it is about. */
export class EventWatch {
  private readonly claims = new Map<string, Claim>();
  private readonly bySubject = new Map<string, Map<string, EventFact>>();
  private readonly subjectByEvent = new Map<string, string>();
  /** Events that nobody is likely to claim, oldest first. Only these are evicted before they expire. */
  private readonly strays = new Set<string>();
  private readonly sources: EventSources;

  constructor(
    private readonly context: Context,
    namespace: string,
    signal: AbortSignal,
  ) {
    this.sources = new EventSources(context, namespace, signal, {
      upsert: (event) => this.take(eventFact(event)),
      remove: (uid) => this.forget(uid),
      release: (uid) => {
        if (!this.claims.has(this.subjectByEvent.get(uid) ?? '')) this.forget(uid);
      },
    });
  }

  claimWorkload({ key, workload, signal }: Controller): void {
    const { kind, name, uid } = workload.fact;
    if (kind !== 'Pod') this.claim(named({ kind, name }), { controller: key, kind, name, uid }, signal);
  }

  claimPod(controller: ControllerKey, { fact, staticUid }: WatchedPod, signal: AbortSignal): void {
    const claim = { controller, kind: 'Pod', name: fact.name, uid: fact.uid };
    for (const subject of [fact.uid, named(claim), ...(staticUid === null ? [] : [staticUid])]) {
      this.claim(subject, claim, signal);
    }
    this.sources.wantPod(fact.name, signal);
  }

  private claim(subject: string, claim: Claim, signal: AbortSignal): void {
    this.claims.set(subject, claim);
    onAbort(signal, () => {
      if (this.claims.get(subject) === claim) this.claims.delete(subject);
    });
    for (const event of this.bySubject.get(subject)?.values() ?? []) this.send(event, claim);
  }

  private take(event: EventFact): void {
    const subject = subjectOf(event);
    if (subject === null) return;
    const events = this.bySubject.get(subject) ?? new Map<string, EventFact>();
    if (isDeepStrictEqual(events.get(event.uid), event)) return;
    this.bySubject.set(subject, events.set(event.uid, event));
    this.subjectByEvent.set(event.uid, subject);

    const claim = this.claims.get(subject);
    if (claim) return this.send(event, claim);
    if (possibleOwners(event.about.name).some((owner) => this.claims.has(named(owner)))) return;
    this.strays.add(event.uid);
    const [oldest] = this.strays;
    if (oldest !== undefined && this.strays.size > MAX_STRAY_EVENTS) this.forget(oldest);
    if (this.strays.size > CROWDED_EVENTS.strays) this.sources.noteCrowd();
  }

  private send(event: EventFact, { controller, kind, uid }: Claim): void {
    this.strays.delete(event.uid);
    const { about } = event;
    if (kind === 'Pod') {
      // The model knows a static pod by its mirror's UID.
      this.context.report({ type: 'event', controller, event: { ...event, about: { ...about, uid } } });
    } else if (about.kind !== kind || about.uid === null || about.uid === uid) {
      this.context.report({ type: 'event', controller, event });
    }
  }

  private forget(eventUid: string): void {
    const subject = this.subjectByEvent.get(eventUid);
    if (subject === undefined) return;
    this.subjectByEvent.delete(eventUid);
    this.strays.delete(eventUid);
    const events = this.bySubject.get(subject);
    events?.delete(eventUid);
    if (events?.size === 0) this.bySubject.delete(subject);
  }
}

/** Pods go by UID, since a StatefulSet reuses their names. */
function subjectOf(event: EventFact): string | null {
  if (event.about.kind === 'Pod') return event.about.uid ?? named(event.about);
  const workload = workloadOfEvent(event);
  return workload && named(workload);
}

function named({ kind, name }: WorkloadName): string {
  return `${kind}/${name}`;
}
