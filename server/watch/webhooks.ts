import { isDeepStrictEqual } from 'node:util';
import type { V1Pod, V1Service } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import {
  failClosedWebhooks,
  serviceSelects,
  type RawWebhookConfiguration,
  type ServedWebhook,
} from '../../lib/kube/webhook';
import type { WebhookFact } from '../../lib/observations/rollout';
import { every, onAbort } from '../system/deadline';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { TICK_MS } from '../collect/limits';
import { childScope } from '../collect/scope';
import { watchResource } from './watch';
import { ownsPod } from '../../lib/kube/ownership';
import { summarizePod, type WatchedPod } from '../../lib/kube/pod';
import { selectorQuery } from '../../lib/kube/selector';
import { statusOf } from '../../lib/model/pod-status';

const KINDS = [
  ['ValidatingWebhookConfiguration', 'validatingwebhookconfigurations'],
  ['MutatingWebhookConfiguration', 'mutatingwebhookconfigurations'],
] as const;

interface Services {
  scope: AbortController;
  settled: boolean;
  /** By the Service's name. */
  selectors: Map<string, Record<string, string>>;
}

interface Served {
  fact: WebhookFact;
  selector: Record<string, string>;
}

/** The pods behind one Service. */
interface Backends {
  scope: AbortController;
  settled: boolean;
  ready: Map<string, WatchedPod>;
}

/** Ties the cluster's fail-closed webhooks to the controllers whose pods serve them. */
export class WebhookWatch {
  private readonly configurations = new Map<string, ServedWebhook[]>();
  /** Only of namespaces that have both a controller and a webhook's Service. */
  private readonly services = new Map<string, Services>();
  /** By namespace and selector, and only while a controller that they may stand in for has no Ready pod. */
  private readonly backends = new Map<string, Backends>();
  private readonly sent = new Map<Controller, WebhookFact[] | null>();
  private unsettled: number = KINDS.length;
  private reviewing = false;

  constructor(
    private readonly context: Context,
    private readonly signal: AbortSignal,
  ) {
    for (const [kind, resource] of KINDS) {
      watchResource<RawWebhookConfiguration>(context, {
        resource,
        namespace: null,
        awaitedAs: 'look',
        signal,
        onUpsert: (object) =>
          this.change(() =>
            this.configurations.set(object.metadata?.uid ?? '', failClosedWebhooks(kind, object)),
          ),
        onDelete: ({ uid }) => this.change(() => this.configurations.delete(uid)),
        onSettled: () => this.change(() => this.unsettled--),
      });
    }
    // The labels of pods and templates change too.
    every(TICK_MS, signal, () => this.review());
  }

  add(controller: Controller): void {
    this.change(() => this.sent.set(controller, null));
    onAbort(controller.signal, () => this.sent.delete(controller));
  }

  /** A list's changes are reviewed together, and before the initial list can end. */
  private change(apply: () => void): void {
    apply();
    if (this.reviewing) return;
    this.reviewing = true;
    queueMicrotask(() => {
      this.reviewing = false;
      this.review();
    });
  }

  private review(): void {
    if (this.unsettled > 0 || this.signal.aborted) return;
    const all = [...this.configurations.values()].flat();
    const needed = new Set<string>();
    for (const [controller, previous] of this.sent) {
      const { namespace } = controller.workload.fact;
      const local = all.filter(({ service }) => service.namespace === namespace);
      if (local.length > 0) needed.add(namespace);
      const served = local.length > 0 ? servedBy(controller, local, this.servicesIn(namespace)) : [];
      const webhooks = served && this.servedAlone(controller, served, needed);
      if (webhooks === null || isDeepStrictEqual(previous, webhooks)) continue;
      this.sent.set(controller, webhooks);
      this.context.report({ type: 'webhooks', controller: controller.key, webhooks });
    }
    for (const watches of [this.services, this.backends]) {
      for (const [key, { scope }] of watches) {
        if (needed.has(key)) continue;
        scope.abort();
        watches.delete(key);
      }
    }
  }

  /** Without those that another workload keeps answering. Null until that is known. */
  private servedAlone({ workload }: Controller, served: Served[], needed: Set<string>): WebhookFact[] | null {
    const { namespace, ready } = workload.fact;
    if (ready > 0) return served.map(({ fact }) => fact);
    const all = served.map(({ fact, selector }) => {
      const labelSelector = selectorQuery({ matchLabels: selector });
      needed.add(`${namespace} ${labelSelector}`);
      return { fact, ...this.backendsOf(namespace, labelSelector) };
    });
    if (all.some(({ settled }) => !settled)) return null;
    return all.flatMap(({ fact, ready: pods }) =>
      [...pods.values()].every((pod) => ownsPod(workload, pod)) ? fact : [],
    );
  }

  private backendsOf(namespace: string, labelSelector: string | undefined): Backends {
    const key = `${namespace} ${labelSelector}`;
    const known = this.backends.get(key);
    if (known) return known;
    const backends: Backends = { scope: childScope(this.signal), settled: false, ready: new Map() };
    this.backends.set(key, backends);
    watchResource<Raw<V1Pod>>(this.context, {
      resource: 'pods',
      namespace,
      labelSelector,
      awaitedAs: 'look',
      optional: true,
      signal: backends.scope.signal,
      onUpsert: (object) => {
        const pod = summarizePod(object);
        const { uid, deletingSince } = pod.fact;
        const isServing = statusOf(pod.fact).ready && deletingSince === null;
        this.change(() => (isServing ? backends.ready.set(uid, pod) : backends.ready.delete(uid)));
      },
      onDelete: ({ uid }) => this.change(() => backends.ready.delete(uid)),
      onSettled: () => this.change(() => (backends.settled = true)),
    });
    return backends;
  }

  private servicesIn(namespace: string): Services {
    const known = this.services.get(namespace);
    if (known) return known;
    const services: Services = { scope: childScope(this.signal), settled: false, selectors: new Map() };
    this.services.set(namespace, services);
    watchResource<Raw<V1Service>>(this.context, {
      resource: 'services',
      namespace,
      awaitedAs: 'look',
      signal: services.scope.signal,
      onUpsert: ({ metadata, spec }) =>
        this.change(() => services.selectors.set(metadata?.name ?? '', spec?.selector ?? {})),
      onDelete: ({ name }) => this.change(() => services.selectors.delete(name)),
      onSettled: () => this.change(() => (services.settled = true)),
    });
    return services;
  }
}

/** Null until the Services are listed. The template counts too, since a failing controller may have no pod. */
function servedBy(
  { workload, pods }: Controller,
  webhooks: ServedWebhook[],
  services: Services,
): Served[] | null {
  if (!services.settled) return null;
  const labelSets = [workload.podLabels, ...[...pods.values()].map(({ labels }) => labels)];
  return webhooks.flatMap(({ service, fact }) => {
    const selector = services.selectors.get(service.name);
    return selector && labelSets.some((labels) => serviceSelects(selector, labels)) ? { fact, selector } : [];
  });
}
