import { setImmediate as nextTurn } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';
import type { Attention } from '../../../lib/observations/observation';
import type { PodRequest, PodResponse } from '../../cluster/contracts';
import { observeCluster, type ObserveOptions } from '../observe-cluster';
import { FakeCluster } from './fake-cluster';
import { NOW } from './objects';
import { Recorder } from './recorder';

type Reply = Pick<PodResponse, 'status' | 'body'>;

const STEP_MS = 250;

/** The whole collector on a fake cluster and a fake clock. */
export class Bench {
  readonly cluster = new FakeCluster();
  readonly seen = new Recorder();
  readonly podRequests: PodRequest[] = [];
  attention: Attention = 'urgent';
  answer: (request: PodRequest) => Reply | Promise<Reply> = () => ({ status: 404, body: '' });
  private readonly scope = new AbortController();
  private stopped = Promise.resolve();

  constructor() {
    vi.useFakeTimers({
      now: NOW,
      toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
    });
    onTestFinished(async () => {
      await this.stop();
      vi.useRealTimers();
    });
  }

  async start(options: Partial<ObserveOptions> = {}): Promise<void> {
    const get = async (request: PodRequest): Promise<PodResponse> => {
      this.podRequests.push(request);
      return { ...(await this.answer(request)), route: 'proxy' };
    };
    this.stopped = observeCluster({
      client: this.cluster,
      reacher: { get, forget: () => {} },
      namespaces: [],
      all: false,
      metricsToken: null,
      emit: this.seen.emit,
      attention: () => this.attention,
      signal: this.scope.signal,
      ...options,
    });
    await this.pass(0.25);
  }

  async pass(seconds: number): Promise<void> {
    for (let left = seconds * 1000; left > 0; left -= STEP_MS) {
      await nextTurn();
      await vi.advanceTimersByTimeAsync(STEP_MS);
      await nextTurn();
    }
  }

  async stop(): Promise<void> {
    this.scope.abort();
    await this.stopped;
    await nextTurn();
  }
}
