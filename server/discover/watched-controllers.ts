import { isDeepStrictEqual } from 'node:util';
import type { WorkloadSummary } from '../../lib/kube/workload';
import { controllerKey } from '../../lib/observations/key';
import { ObjectCounts } from '../answers/object-count';
import { Permissions } from '../answers/permission';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { ControllerWatch, type SharedWatches } from './controller-watch';
import { HeadStart } from './head-start';
import { childScope, Shared } from '../collect/scope';
import { NodeWatch } from '../watch/nodes';

interface Entry {
  controller: Controller;
  reasons: string[];
  scope: AbortController;
}

/** The controllers that are being watched. */
export class WatchedControllers {
  private readonly byUid = new Map<string, Entry>();
  private readonly shared: SharedWatches;
  private readonly headStart: HeadStart;

  constructor(
    private readonly context: Context,
    takesAll: boolean,
    private readonly signal: AbortSignal,
  ) {
    this.headStart = new HeadStart(context.initialList, signal);
    const permissions = new Permissions(context, signal);
    this.shared = {
      wholeNamespaces: takesAll,
      pods: new Shared(signal),
      events: new Shared(signal),
      leases: new Shared(signal),
      revisions: new Shared(signal),
      webhooks: new Shared(signal),
      nodes: new NodeWatch(context, signal),
      answerers: { permissions, objectCounts: new ObjectCounts(context, permissions, signal) },
    };
  }

  take(workload: WorkloadSummary, reasons: string[]): void {
    const entry = this.byUid.get(workload.fact.uid);
    if (!entry) return this.add(workload, reasons);
    const changed = !isDeepStrictEqual(
      [entry.controller.workload.fact, entry.reasons],
      [workload.fact, reasons],
    );
    entry.controller.workload = workload;
    entry.reasons = reasons;
    if (changed) this.announce(entry);
  }

  drop(uid: string, why: 'deleted' | 'unwatched'): void {
    const entry = this.byUid.get(uid);
    if (!entry) return;
    this.byUid.delete(uid);
    entry.scope.abort();
    const { key } = entry.controller;
    // A relist may show its replacement first.
    for (const other of this.byUid.values()) if (other.controller.key === key) return;
    this.context.report({
      type: 'workload-gone',
      controller: key,
      ...(why === 'unwatched' && { unwatched: true }),
    });
  }

  private add(workload: WorkloadSummary, reasons: string[]): void {
    const key = controllerKey(workload.fact);
    const scope = childScope(this.signal);
    const entry: Entry = {
      controller: { key, workload, pods: new Map(), signal: scope.signal },
      reasons,
      scope,
    };
    this.byUid.set(workload.fact.uid, entry);
    this.announce(entry);
    this.headStart.add(entry.controller, () =>
      new ControllerWatch(this.context, this.shared, entry.controller).start(),
    );
  }

  private announce({ controller, reasons }: Entry): void {
    this.context.report({
      type: 'workload',
      workload: { ...controller.workload.fact, pickedBecause: reasons },
    });
  }
}
