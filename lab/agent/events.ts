import { TokenBucket } from '../../server/system/token-bucket';
import { isNotFound, type ApiClient } from '../cluster/api';
import { messageOf } from '../sandbox/programs';

type EventType = 'Normal' | 'Warning';

interface Series {
  name: string;
  count: number;
  firstTimestamp: Date;
  stored: boolean;
}

/** For each type: 25 at once, then one in five minutes. */
const BUDGET = { burst: 25, perSecond: 1 / 300 };

let serial = 0;

/** Records one pod's events as the kubelet does: repeats raise a count, and a flood is dropped. */
export class EventRecorder {
  private readonly series = new Map<string, Series>();
  private readonly budgets = { Normal: new TokenBucket(BUDGET), Warning: new TokenBucket(BUDGET) };
  private writes = Promise.resolve();

  constructor(
    private readonly api: ApiClient,
    private readonly pod: {
      metadata: { name: string; namespace: string; uid: string };
      spec: { nodeName: string };
    },
    private readonly clockOffsetMs: number,
  ) {}

  record(type: EventType, reason: string, message: string, fieldPath?: string): void {
    const now = new Date(Date.now() + this.clockOffsetMs);
    const key = [type, reason, message, fieldPath].join('\n');
    const series = this.series.get(key) ?? {
      name: `${this.pod.metadata.name}.${(BigInt(now.getTime()) * 1_000_000n + BigInt(serial++)).toString(16)}`,
      count: 0,
      firstTimestamp: now,
      stored: false,
    };
    this.series.set(key, series);
    series.count++;
    if (!this.budgets[type].take()) return;

    const { name, namespace, uid } = this.pod.metadata;
    const event = {
      metadata: { name: series.name, namespace },
      involvedObject: { apiVersion: 'v1', kind: 'Pod', name, namespace, uid, fieldPath },
      type,
      reason,
      message,
      count: series.count,
      firstTimestamp: series.firstTimestamp,
      lastTimestamp: now,
      source: { component: 'kubelet', host: this.pod.spec.nodeName },
      reportingComponent: 'kubelet',
      reportingInstance: this.pod.spec.nodeName,
    };
    this.writes = this.writes
      .then(() => this.write(series, event))
      .catch((error: unknown) => console.error(`Event ${series.name}: ${messageOf(error)}`));
  }

  private async write(series: Series, event: { count: number; lastTimestamp: Date }): Promise<void> {
    const path = `/api/v1/namespaces/${this.pod.metadata.namespace}/events`;
    if (series.stored) {
      try {
        const { count, lastTimestamp } = event;
        return await this.api.patch(`${path}/${series.name}`, { count, lastTimestamp });
      } catch (error) {
        if (!isNotFound(error)) throw error;
      }
    }
    await this.api.create(path, event);
    series.stored = true;
  }
}
