import { isDeepStrictEqual } from 'node:util';
import { parseLeaseName } from '../../lib/kube/lease';
import { ownsPod } from '../../lib/kube/ownership';
import type { WatchedPod } from '../../lib/kube/pod';
import { selectorQuery } from '../../lib/kube/selector';
import { every, onAbort } from '../system/deadline';
import { ControllerAnswers, type SharedAnswerers } from '../answers/controller-answers';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { Examiners } from '../examine/examiners';
import { MAX_NAMED_LEASES, MAX_UNPAGED_PODS, TICK_MS } from '../collect/limits';
import type { Shared } from '../collect/scope';
import { EventWatch } from '../watch/events';
import { LeaseWatch } from '../watch/leases';
import type { NodeWatch } from '../watch/nodes';
import { PodWatch, type PodQuery } from '../watch/pods';
import { RevisionWatch, type RevisionQuery } from '../watch/revisions';
import { WebhookWatch } from '../watch/webhooks';
import { workloadKind } from '../../lib/kube/kinds/registry';

export interface SharedWatches {
  /** When every workload is taken, one pod watch for a namespace is cheaper than one for each. */
  wholeNamespaces: boolean;
  pods: Shared<PodWatch>;
  events: Shared<EventWatch>;
  leases: Shared<LeaseWatch>;
  revisions: Shared<RevisionWatch>;
  webhooks: Shared<WebhookWatch>;
  nodes: NodeWatch;
  answerers: SharedAnswerers;
}

/** Follows one controller's pods, and ties their events, leases, nodes, revisions and webhooks to it. */
export class ControllerWatch {
  private readonly examiners: Examiners;
  /** The node of each pod that has one. */
  private readonly placements = new Map<string, string>();
  private readonly namedLeases = new Set<string>();
  private readonly events: EventWatch;
  private readonly leases: LeaseWatch;

  constructor(
    private readonly context: Context,
    private readonly shared: SharedWatches,
    private readonly controller: Controller,
  ) {
    const { namespace } = controller.workload.fact;
    const user = controller.signal;
    this.events = shared.events.use(namespace, user, (signal) => new EventWatch(context, namespace, signal));
    this.leases = shared.leases.use(
      namespace,
      user,
      (signal) => new LeaseWatch(context, { namespace }, signal),
    );
    this.examiners = new Examiners(context, controller, this.events, (lease) => this.tieLease(lease));
  }

  start(): void {
    const { context, controller, shared } = this;
    this.events.claimWorkload(controller);
    this.leases.addResident(controller);
    const query = this.podQuery();
    shared.pods
      .use(JSON.stringify(query), controller.signal, (signal) => new PodWatch(context, query, signal))
      .listen({ upsert: (pod) => this.upsert(pod), remove: (uid) => this.remove(uid) }, controller.signal);
    onAbort(controller.signal, () => {
      for (const podUid of this.placements.keys()) this.unplace(podUid);
    });
    this.watchRevisions(query);
    shared.webhooks
      .use('all', controller.signal, (signal) => new WebhookWatch(context, signal))
      .add(controller);
    const controllerAnswers = new ControllerAnswers(context, shared.answerers, controller, (run) =>
      this.examiners.dumpStacks(run),
    );
    const lastCall = (): void => {
      this.examiners.resample();
      controllerAnswers.tick();
    };
    context.initialList.beforeComplete(query.namespace, lastCall, controller.signal);
    every(TICK_MS, controller.signal, () => {
      this.examiners.tick();
      controllerAnswers.tick();
    });
  }

  private podQuery(): PodQuery {
    const { fact, selector } = this.controller.workload;
    const { namespace } = fact;
    if (this.shared.wholeNamespaces) return { namespace };
    if (fact.kind === 'Pod') return { namespace, fieldSelector: `metadata.name=${fact.name}` };
    return { namespace, labelSelector: selectorQuery(selector), fromCache: fact.desired <= MAX_UNPAGED_PODS };
  }

  /** Revisions carry the labels of their pods, so the same selector finds them. */
  private watchRevisions({ namespace, labelSelector }: PodQuery): void {
    const { context, controller } = this;
    const resource = workloadKind(controller.workload.fact.kind)?.revisions;
    if (!resource) return;
    const query: RevisionQuery = { resource, namespace, labelSelector };
    this.shared.revisions
      .use(JSON.stringify(query), controller.signal, (signal) => new RevisionWatch(context, query, signal))
      .addOwner(controller);
  }

  private upsert(pod: WatchedPod): void {
    const { context, controller } = this;
    const { fact } = pod;
    if (!ownsPod(controller.workload, pod)) return this.remove(fact.uid);
    const previous = controller.pods.get(fact.uid)?.fact;
    controller.pods.set(fact.uid, pod);
    if (!isDeepStrictEqual(previous, fact))
      context.report({ type: 'pod', controller: controller.key, pod: fact });

    if (fact.node !== null && !this.placements.has(fact.uid)) {
      this.placements.set(fact.uid, fact.node);
      this.shared.nodes.want(fact.node);
      this.leases.addPod(controller, fact);
    }
    this.examiners.update(pod);
  }

  private remove(podUid: string): void {
    if (!this.controller.pods.delete(podUid)) return;
    this.examiners.remove(podUid);
    this.unplace(podUid);
    this.context.report({ type: 'pod-gone', controller: this.controller.key, podUid });
  }

  private unplace(podUid: string): void {
    const node = this.placements.get(podUid);
    this.placements.delete(podUid);
    if (node !== undefined) this.shared.nodes.release(node);
  }

  private tieLease(logged: string): void {
    const { context, controller } = this;
    const { namespace } = controller.workload.fact;
    const lease = parseLeaseName(logged, namespace);
    if (lease === null || this.namedLeases.has(logged) || this.namedLeases.size >= MAX_NAMED_LEASES) return;
    this.namedLeases.add(logged);
    const watch =
      lease.namespace === namespace
        ? this.leases
        : this.shared.leases.use(
            logged,
            controller.signal,
            (signal) => new LeaseWatch(context, lease, signal),
          );
    watch.tie(lease.name, controller);
  }
}
