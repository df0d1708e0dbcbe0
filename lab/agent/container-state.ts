import type {
  V1Container,
  V1ContainerState,
  V1ContainerStateTerminated,
  V1ContainerStatus,
} from '@kubernetes/client-node';
import { createHash } from 'node:crypto';
import type { ContainerLog } from './log';

/** What the kubelet reports of one container, and the logs that it still has. */
export class ContainerState {
  readonly status: V1ContainerStatus;
  private readonly logs = new Map<string, ContainerLog>();

  constructor(
    { name, image = '' }: V1Container,
    reason: string,
    private readonly changed: () => void,
  ) {
    const state = { waiting: { reason } };
    this.status = {
      name,
      image,
      imageID: '',
      ready: false,
      started: false,
      restartCount: 0,
      state,
      lastState: {},
    };
  }

  /** Whether an instance was ever created. */
  get hasRun(): boolean {
    return this.status.containerID !== undefined;
  }

  logOf(containerID: string): ContainerLog | undefined {
    return this.logs.get(containerID);
  }

  wait(reason: string, message?: string): void {
    this.enter({ waiting: { reason, message } });
  }

  begin({ id, log, startedAt }: { id: string; log: ContainerLog; startedAt: Date }): void {
    const { status } = this;
    if (this.hasRun) status.restartCount++;
    status.containerID = id;
    status.imageID = `${status.image}@sha256:${createHash('sha256').update(status.image).digest('hex')}`;
    this.logs.set(id, log);
    this.enter({ running: { startedAt } });
  }

  end(terminated: V1ContainerStateTerminated): void {
    // One dead instance is kept, so for a moment `lastState` names a log that is already gone.
    for (const id of this.logs.keys()) if (id !== terminated.containerID) this.logs.delete(id);
    this.mark({ ready: false, started: false });
    this.enter({ terminated });
  }

  mark(flags: { ready?: boolean; started?: boolean }): void {
    Object.assign(this.status, flags);
    this.changed();
  }

  private enter(state: V1ContainerState): void {
    if (this.status.state?.terminated) this.status.lastState = this.status.state;
    this.status.state = state;
    this.changed();
  }
}
