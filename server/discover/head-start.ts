import type { Controller } from '../collect/controller';
import type { InitialList } from '../collect/initial-list';
import { HEAD_START_MS } from '../collect/limits';
import { childScope } from '../collect/scope';
import { pause } from '../system/deadline';

interface Found {
  controller: Controller;
  start(): void;
}

/** Of the controllers that the initial list finds together, those that lack pods are examined first. */
export class HeadStart {
  private found: Found[] = [];

  constructor(
    private readonly initialList: InitialList,
    private readonly signal: AbortSignal,
  ) {}

  add(controller: Controller, start: () => void): void {
    if (this.initialList.finished) return start();
    const release = this.initialList.expect('list', controller.signal, controller.workload.fact.namespace);
    if (this.found.length === 0) queueMicrotask(() => void this.startInOrder(this.found.splice(0)));
    this.found.push({
      controller,
      start(): void {
        if (!controller.signal.aborted) start();
        release();
      },
    });
  }

  /** A namespace is examined as a whole, since its controllers share their events and leases. */
  private async startInOrder(found: Found[]): Promise<void> {
    const facts = found.map(({ controller }) => controller.workload.fact);
    const inTrouble = new Set(
      facts.flatMap(({ namespace, ready, desired }) => (ready < desired ? namespace : [])),
    );
    const isFirst = ({ controller }: Found): boolean => inTrouble.has(controller.workload.fact.namespace);
    for (const each of found) if (isFirst(each)) each.start();
    if (inTrouble.size > 0 && !found.every(isFirst)) await this.untilOneIsExamined(inTrouble);
    for (const each of found) if (!isFirst(each)) each.start();
  }

  private async untilOneIsExamined(namespaces: Set<string>): Promise<void> {
    const scope = childScope(this.signal);
    this.initialList.onExamined((namespace) => namespaces.has(namespace) && scope.abort(), scope.signal);
    await pause(HEAD_START_MS, scope.signal);
    scope.abort();
  }
}
