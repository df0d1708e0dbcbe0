import type { WatchedPod } from '../../lib/kube/pod';
import type { ContainerFact } from '../../lib/observations/facts';
import type { Milestone } from '../../lib/frameworks/read/framework';
import { onAbort } from '../system/deadline';
import { StackDump } from '../answers/stacks';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { RunLog } from './logs/run-log';
import { MetricsProbe } from './probes/metrics';
import { Poller } from './probes/poller';
import { ReadyzProbe } from './probes/readyz';
import { runsOf, type WatchedRun } from './run';
import { childScope } from '../collect/scope';

interface Examination {
  run: WatchedRun;
  log: RunLog;
  dump?: StackDump;
  triedDefaultPort?: true;
  probes: { readyz: Poller; metrics: Poller; scope: AbortController } | null;
}

/** Reads the log of each run of one pod, and polls the endpoints of those that are running. */
export class PodExaminer {
  private readonly examinations = new Map<string, Examination>();
  private podChangedAt: number | null = null;

  constructor(
    private readonly context: Context,
    private readonly controller: Controller,
    private pod: WatchedPod,
    private readonly onLeaseNamed: (lease: string) => void,
    private readonly signal: AbortSignal,
  ) {
    onAbort(signal, () => context.reacher.forget(pod.fact.uid));
  }

  update(pod: WatchedPod): void {
    if (pod !== this.pod) this.podChangedAt = Date.now();
    this.pod = pod;
    for (const { run, probes } of this.examinations.values()) {
      const container = pod.fact.containers.find(({ name }) => name === run.container.name) ?? run.container;
      const reachChanged = container.ready !== run.container.ready || pod.fact.ip !== run.pod.fact.ip;
      run.pod = pod;
      run.podChangedAt = this.podChangedAt;
      run.container = container;
      run.state = runsOf(container).find(({ runId }) => runId === run.ref.id) ?? run.state;
      if (!reachChanged) continue;
      probes?.readyz.pollSoon();
      probes?.metrics.pollSoon();
    }
    for (const container of pod.fact.containers) {
      for (const state of runsOf(container)) {
        if (!this.examinations.has(state.runId)) this.examine(container, state);
      }
    }
    this.advance();
  }

  tick(): void {
    this.advance();
    for (const { probes } of this.examinations.values()) {
      probes?.readyz.tick();
      probes?.metrics.tick();
    }
  }

  /** Until the next `update`. */
  pause(): void {
    for (const examination of this.examinations.values()) {
      examination.run.paused = true;
      examination.log.advance();
      examination.probes?.scope.abort();
      examination.probes = null;
    }
  }

  dumpStacks(runId: string): void {
    const examination = this.examinations.get(runId);
    if (examination) (examination.dump ??= new StackDump(this.context, examination.run)).ask();
  }

  private advance(): void {
    const attention = this.context.attention(this.controller.key, this.pod.fact.uid);
    for (const [id, examination] of this.examinations) {
      const { run, log } = examination;
      run.attention = attention;
      run.paused = false;
      log.advance();
      const state = runsOf(run.container).find(({ runId }) => runId === id);
      if (state?.kind === 'running' && run.container.role !== 'init') {
        examination.probes ??= this.startProbes(run);
        examination.probes.readyz.pollIfAsked();
        examination.probes.metrics.pollIfAsked();
      } else {
        examination.probes?.scope.abort();
        examination.probes = null;
      }
      if (!state && log.finished) this.examinations.delete(id);
    }
  }

  private examine(container: ContainerFact, state: WatchedRun['state']): void {
    const { controller, pod, signal } = this;
    const run: WatchedRun = {
      controller,
      ref: { podUid: pod.fact.uid, container: container.name, id: state.runId },
      pod,
      podChangedAt: this.podChangedAt,
      container,
      state,
      attention: 'active',
      paused: false,
      loggedMetricsAddress: null,
      defaultMetricsPort: null,
      loggedPprofAddress: null,
      podSignal: signal,
    };
    if (container.name === pod.fact.primaryContainer) this.context.prometheus?.fetchPast(run);
    const log = new RunLog(this.context, run, (milestone) => this.learn(examination, milestone));
    const examination: Examination = { run, log, probes: null };
    this.examinations.set(state.runId, examination);
  }

  private startProbes(run: WatchedRun): NonNullable<Examination['probes']> {
    const { context } = this;
    const scope = childScope(this.signal);
    return {
      scope,
      readyz: new Poller(context, run, new ReadyzProbe(context, run, scope.signal), scope.signal),
      metrics: new Poller(context, run, new MetricsProbe(context, run, scope.signal), scope.signal),
    };
  }

  private learn(examination: Examination, milestone: Milestone | null): void {
    const { run, probes } = examination;
    if (run.defaultMetricsPort !== null && !examination.triedDefaultPort) {
      examination.triedDefaultPort = true;
      probes?.metrics.pollUnlessAnswering();
    }
    if (milestone?.kind === 'election-started' || milestone?.kind === 'lease-acquired') {
      if (milestone.lease !== null) this.onLeaseNamed(milestone.lease);
    } else if (milestone?.kind === 'server-started' && milestone.server === 'metrics') {
      if (milestone.address === null || run.loggedMetricsAddress !== null) return;
      run.loggedMetricsAddress = milestone.address;
      probes?.metrics.pollUnlessAnswering();
    } else if (milestone?.kind === 'server-started' && milestone.server === 'pprof') {
      run.loggedPprofAddress ??= milestone.address;
    }
  }
}
