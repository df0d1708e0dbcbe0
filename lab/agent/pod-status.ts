import { ApiError, isNotFound } from '../cluster/api';
import { BRIDGE_ADDRESS } from '../cluster/layout';
import { messageOf } from '../sandbox/programs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onNodeClock } from './clock';
import type { ContainerRunner } from './container';
import { isSidecar, type PodContext } from './pod';

export interface PodProgress {
  init: ContainerRunner[];
  main: ContainerRunner[];
  initialized: boolean;
  /** Every container has been stopped for good. */
  over: boolean;
}

/** Changes that come together are written together. */
const GATHER_MS = 30;
const RETRY_MS = 1000;

/** Derives a pod's status from its containers, and writes it when it differs from the last one written. */
export class StatusWriter {
  private readonly startTime = new Date();
  private readonly transitions = new Map<string, { holds: boolean; at: Date }>();
  private written = '';
  private queue = Promise.resolve();
  private queued = false;

  constructor(
    private readonly context: PodContext,
    private readonly progress: PodProgress,
  ) {}

  /** Resolves once the present state has been written. */
  publish(): Promise<void> {
    if (this.queued) return this.queue;
    this.queued = true;
    return (this.queue = this.queue.then(async () => {
      await sleep(GATHER_MS);
      this.queued = false;
      while (!(await this.write())) await sleep(RETRY_MS);
    }));
  }

  private async write(): Promise<boolean> {
    const { api, apiPath, pod } = this.context;
    const status = onNodeClock(this.status(), this.context.clockOffsetMs);
    const text = JSON.stringify(status);
    try {
      // The UID keeps this status off a later pod of the same name.
      if (text !== this.written)
        await api.patch(`${apiPath}/status`, { metadata: { uid: pod.metadata.uid }, status });
      this.written = text;
      return true;
    } catch (error) {
      if (!isNotFound(error)) console.error(`Status of ${this.context.description}: ${messageOf(error)}`);
      return error instanceof ApiError && error.status < 500;
    }
  }

  private status(): object {
    const { init, main, initialized, over } = this.progress;
    const { ip } = this.context;
    const serving = [...init.filter(({ spec }) => isSidecar(spec)), ...main];
    const unready = serving.filter(({ state }) => !state.status.ready);
    const incomplete = init.filter(({ finished, state }) => !finished && !state.status.started);
    const whyUnready = over
      ? { reason: this.phase() === 'Succeeded' ? 'PodCompleted' : 'PodFailed' }
      : { reason: 'ContainersNotReady', message: `containers with unready status: ${namesOf(unready)}` };
    return {
      phase: this.phase(),
      startTime: this.startTime,
      hostIP: BRIDGE_ADDRESS,
      hostIPs: [{ ip: BRIDGE_ADDRESS }],
      ...(ip && { podIP: ip, podIPs: [{ ip }] }),
      conditions: [
        this.condition('PodReadyToStartContainers', ip !== undefined && !over, {}),
        this.condition('Initialized', initialized, {
          reason: 'ContainersNotInitialized',
          message: `containers with incomplete status: ${namesOf(incomplete)}`,
        }),
        this.condition('Ready', unready.length === 0, whyUnready),
        this.condition('ContainersReady', unready.length === 0, whyUnready),
      ],
      initContainerStatuses: init.map(({ state }) => state.status),
      containerStatuses: main.map(({ state }) => state.status),
    };
  }

  private phase(): string {
    const { main, over } = this.progress;
    if (!over) return main.every(({ state }) => state.hasRun) ? 'Running' : 'Pending';
    return main.every(({ state }) => state.status.state?.terminated?.exitCode === 0) ? 'Succeeded' : 'Failed';
  }

  private condition(type: string, holds: boolean, why: { reason?: string; message?: string }): object {
    if (this.transitions.get(type)?.holds !== holds) this.transitions.set(type, { holds, at: new Date() });
    return {
      type,
      status: holds ? 'True' : 'False',
      lastTransitionTime: this.transitions.get(type)?.at,
      reason: null,
      message: null,
      ...(holds ? {} : why),
    };
  }
}

function namesOf(containers: ContainerRunner[]): string {
  return `[${containers.map(({ spec }) => spec.name).join(' ')}]`;
}
