import type { WatchedPod } from '../../lib/kube/pod';
import { mostPodsExamined } from '../../lib/model/sample';
import type { RunRef } from '../../lib/observations/facts';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { PodExaminer } from './pod-examiner';
import { childScope } from '../collect/scope';
import type { EventWatch } from '../watch/events';

interface Examined {
  examiner: PodExaminer;
  scope: AbortController;
}

/** When the sample changes faster than logs can be read, the reads must not pile up. */
const MOST_ENTRIES_PER_TICK = 10;

/** Examines a controller's pods: all of them while they are few, and otherwise those in the model's sample. */
export class Examiners {
  private readonly all = new Map<string, Examined>();
  /** Each with the scope in which its events are claimed. */
  private readonly active = new Map<string, AbortController>();

  constructor(
    private readonly context: Context,
    private readonly controller: Controller,
    private readonly events: EventWatch,
    private readonly onLeaseNamed: (lease: string) => void,
  ) {}

  update(pod: WatchedPod): void {
    const { uid } = pod.fact;
    if (this.active.has(uid)) this.all.get(uid)?.examiner.update(pod);
    else if (this.controller.pods.size <= mostPodsExamined) this.enter(pod);
  }

  remove(uid: string): void {
    this.all.get(uid)?.scope.abort();
    this.all.delete(uid);
    this.active.delete(uid);
  }

  tick(): void {
    this.resample(MOST_ENTRIES_PER_TICK);
    for (const uid of this.active.keys()) this.all.get(uid)?.examiner.tick();
  }

  resample(mostEntries: number = Infinity): void {
    const { pods, key } = this.controller;
    if (pods.size <= mostPodsExamined && this.active.size === pods.size) return;
    const sample = this.context.sample(key) ?? new Set(pods.keys());
    for (const [uid, claims] of this.active) {
      if (sample.has(uid)) continue;
      claims.abort();
      this.active.delete(uid);
      this.all.get(uid)?.examiner.pause();
    }
    const entering = [...sample].flatMap((uid) => (this.active.has(uid) ? [] : (pods.get(uid) ?? [])));
    for (const pod of entering.slice(0, mostEntries)) this.enter(pod);
  }

  dumpStacks({ podUid, id }: RunRef): void {
    if (this.active.has(podUid)) this.all.get(podUid)?.examiner.dumpStacks(id);
  }

  private enter(pod: WatchedPod): void {
    const { uid } = pod.fact;
    const examined = this.all.get(uid) ?? this.admit(pod);
    const claims = childScope(examined.scope.signal);
    this.all.set(uid, examined);
    this.active.set(uid, claims);
    this.events.claimPod(this.controller.key, pod, claims.signal);
    examined.examiner.update(pod);
  }

  private admit(pod: WatchedPod): Examined {
    const { context, controller } = this;
    const scope = childScope(controller.signal);
    return { examiner: new PodExaminer(context, controller, pod, this.onLeaseNamed, scope.signal), scope };
  }
}
