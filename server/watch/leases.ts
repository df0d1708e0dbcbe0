import { isDeepStrictEqual } from 'node:util';
import type { V1Lease } from '@kubernetes/client-node';
import { leaseFact } from '../../lib/kube/lease';
import {
  holderHost,
  holderIsNodeOf,
  holderIsPod,
  mentionsLease,
  possibleOwners,
} from '../../lib/kube/ownership';
import type { Raw } from '../../lib/kube/raw';
import type { LeaseFact, PodFact } from '../../lib/observations/facts';
import { every, onAbort } from '../system/deadline';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { LEASE_RENEWAL_INTERVAL_MS, TICK_MS } from '../collect/limits';
import { watchResource } from './watch';

interface Tracked {
  fact: LeaseFact;
  /** The fact is a renewal that was held back. */
  unsent: boolean;
  sentAt: number;
  sentRenewedAt: number;
}

/** The leases of one namespace, or one of them, each sent to the controllers that it is tied to. */
export class LeaseWatch {
  private readonly leases = new Map<string, Tracked>();
  private readonly ties = new Map<string, Set<Controller>>();
  private readonly residents = new Set<Controller>();

  constructor(
    private readonly context: Context,
    { namespace, name }: { namespace: string; name?: string },
    signal: AbortSignal,
  ) {
    watchResource<Raw<V1Lease>>(context, {
      resource: 'leases',
      namespace,
      fieldSelector: name && `metadata.name=${name}`,
      fromCache: true,
      awaitedAs: 'look',
      forOutsider: name !== undefined,
      signal,
      onUpsert: (lease) => this.take(leaseFact(lease)),
      onDelete: (lease) => this.remove(lease.name),
    });
    every(TICK_MS, signal, () => this.sendOverdue());
  }

  /** From now on, a lease that one of the controller's pods holds is tied to it. */
  addResident(controller: Controller): void {
    this.residents.add(controller);
    onAbort(controller.signal, () => this.residents.delete(controller));
    for (const { fact } of this.leases.values()) this.match(fact, controller, []);
  }

  addPod(controller: Controller, pod: PodFact): void {
    for (const { fact } of this.leases.values()) this.match(fact, controller, [pod]);
  }

  /** The lease need not exist yet. A tie lasts as long as the controller. */
  tie(name: string, controller: Controller): void {
    const tied = this.ties.get(name) ?? new Set();
    if (tied.has(controller)) return;
    this.ties.set(name, tied.add(controller));
    onAbort(controller.signal, () => {
      tied.delete(controller);
      if (tied.size === 0) this.ties.delete(name);
    });
    const lease = this.leases.get(name);
    if (!lease) return;
    if (tied.size === 1 || lease.unsent) this.send(lease);
    else this.context.report({ type: 'lease', controller: controller.key, lease: lease.fact });
  }

  private take(fact: LeaseFact): void {
    const previous = this.leases.get(fact.name);
    if (isDeepStrictEqual(previous?.fact, fact)) return;
    if (previous && isDeepStrictEqual({ ...previous.fact, renewedAt: fact.renewedAt }, fact)) {
      previous.fact = fact;
      previous.unsent = true;
      // Renewals that are replayed after an interruption come faster than the clock.
      if ((fact.renewedAt ?? 0) - previous.sentRenewedAt > 2 * LEASE_RENEWAL_INTERVAL_MS) this.send(previous);
      return;
    }
    // The time without a leader is measured from the old holder's last renewal.
    if (previous?.unsent) this.send(previous);
    const lease = { fact, unsent: true, sentAt: 0, sentRenewedAt: 0 };
    this.leases.set(fact.name, lease);
    this.send(lease);
    for (const controller of this.residents) this.match(fact, controller, podsOf(controller));
  }

  private remove(name: string): void {
    const lease = this.leases.get(name);
    if (lease) this.take({ ...lease.fact, holder: null });
    this.leases.delete(name);
  }

  private match(lease: LeaseFact, controller: Controller, pods: PodFact[]): void {
    const { holder } = lease;
    if (holder === null) return;
    const { kind, name } = controller.workload.fact;
    const holds =
      possibleOwners(holderHost(holder)).some((owner) => owner.kind === kind && owner.name === name) ||
      pods.some(
        (pod) =>
          holderIsPod(holder, pod) || (holderIsNodeOf(holder, pod) && this.standsOut(lease, controller, pod)),
      );
    if (holds) this.tie(lease.name, controller);
  }

  /** All host-network pods of a node have one name, as may the control plane's own processes. */
  private standsOut(lease: LeaseFact, controller: Controller, pod: PodFact): boolean {
    if (mentionsLease(pod, lease.name)) return true;
    if (lease.namespace === 'kube-system') return false;
    return [...this.residents].every(
      (other) =>
        other === controller ||
        !podsOf(other).some(({ hostNetwork, node }) => hostNetwork && node === pod.node),
    );
  }

  private sendOverdue(): void {
    for (const name of this.ties.keys()) {
      const lease = this.leases.get(name);
      if (lease?.unsent && Date.now() - lease.sentAt >= LEASE_RENEWAL_INTERVAL_MS) this.send(lease);
    }
  }

  private send(lease: Tracked): void {
    lease.unsent = false;
    lease.sentAt = Date.now();
    lease.sentRenewedAt = lease.fact.renewedAt ?? 0;
    for (const { key } of this.ties.get(lease.fact.name) ?? []) {
      this.context.report({ type: 'lease', controller: key, lease: lease.fact });
    }
  }
}

function podsOf({ pods }: Controller): PodFact[] {
  return [...pods.values()].map(({ fact }) => fact);
}
