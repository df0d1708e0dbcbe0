import type { V1Container, V1Probe } from '@kubernetes/client-node';
import { parseQuantity } from '../../lib/parse/quantity';
import { messageOf } from '../sandbox/programs';
import { BackOff } from './back-off';
import { ContainerState } from './container-state';
import { buildEnvironment, type Environment } from './environment';
import { Instance } from './instance';
import { isSidecar, type PodContext } from './pod';
import { probeOutcomes } from './probes';
import { formatDuration, parseDuration, pause } from './time';
import { setUpVolumes } from './volumes';

/** The kubelet notices an exit on its next look at the runtime, and retries a stuck pod about this often. */
const NOTICE_MS = 1000;
const RESYNC_MS = 12_000;

type ProbeKind = 'Startup' | 'Liveness' | 'Readiness';

/** Runs one container of a pod: starts it, probes it, and restarts it as the pod's policy says. */
export class ContainerRunner {
  readonly state: ContainerState;
  /** True once it has ended and will not be restarted. */
  finished = false;
  /** Resolves when the containers after this init container may start. */
  readonly letsOthersStart: Promise<void>;
  private releaseOthers: () => void = () => undefined;
  private readonly stopping = new AbortController();
  private readonly backOff = new BackOff();
  private running: Promise<void> | undefined;

  constructor(
    private readonly context: PodContext,
    readonly spec: V1Container,
    private readonly isInit: boolean,
  ) {
    const reason = context.pod.spec.initContainers?.length ? 'PodInitializing' : 'ContainerCreating';
    this.state = new ContainerState(spec, reason, context.changed);
    this.letsOthersStart = new Promise((resolve) => (this.releaseOthers = resolve));
  }

  start(): Promise<void> {
    return (this.running ??= this.run(this.stopping.signal));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(signal: AbortSignal): Promise<void> {
    while (await this.pullImage(signal)) {
      const env = await this.configure();
      if (signal.aborted) return;
      if (!env) {
        await pause(RESYNC_MS, signal);
        continue;
      }
      const instance = new Instance(this.context, this.spec, env);
      const exitCode = await this.supervise(instance, signal);
      if (signal.aborted) return;
      if (!this.restartsAfter(exitCode)) return this.finish(exitCode);
      await this.waitToRestart(Date.now() - instance.startedAt.getTime(), signal);
    }
  }

  private async pullImage(signal: AbortSignal): Promise<boolean> {
    const image = `image "${this.spec.image}"`;
    for (let failure; !signal.aborted && (failure = this.context.script('pull-error'));) {
      this.record('Normal', 'Pulling', `Pulling ${image}`);
      this.record('Warning', 'Failed', `Failed to pull ${image}: ${failure}`);
      this.record('Warning', 'Failed', 'Error: ErrImagePull');
      this.state.wait('ErrImagePull', failure);
      await pause(NOTICE_MS, signal);
      this.record('Normal', 'BackOff', `Back-off pulling ${image}`);
      this.state.wait('ImagePullBackOff', `Back-off pulling ${image}: ErrImagePull: ${failure}`);
      await pause(RESYNC_MS, signal);
    }
    if (signal.aborted) return false;
    this.record('Normal', 'Pulled', `Container ${image} already present on machine`);
    return true;
  }

  private async configure(): Promise<Environment | undefined> {
    try {
      // So that a restart sees a ConfigMap that has just been repaired.
      if (this.state.hasRun) await setUpVolumes(this.context);
      return await buildEnvironment(this.context, this.spec);
    } catch (error) {
      this.record('Warning', 'Failed', `Error: ${messageOf(error)}`);
      this.state.wait('CreateContainerConfigError', messageOf(error));
      return undefined;
    }
  }

  /** Stays with one instance until it ends, and returns its exit code. */
  private async supervise(instance: Instance, signal: AbortSignal): Promise<number> {
    this.record('Normal', 'Created', `Created container: ${this.spec.name}`);
    const started = await instance.started;
    this.state.begin(instance);
    const alive = new AbortController();
    const stop = (): void => {
      this.record('Normal', 'Killing', `Stopping container ${this.spec.name}`);
      void instance.stop(this.context.gracePeriodMs);
    };
    if (started) {
      this.record('Normal', 'Started', `Started container ${this.spec.name}`);
      if (signal.aborted) stop();
      signal.addEventListener('abort', stop, { signal: alive.signal });
      void this.probe(instance, alive.signal);
      void this.scriptOutOfMemory(instance, alive.signal);
      void this.enforceMemoryLimit(instance, alive.signal);
      // With no process to exit, a scripted init container would hold up its pod for good.
      if (this.context.isScripted && this.isInit && !isSidecar(this.spec)) void instance.stop(0);
    }
    const terminated = await instance.terminated;
    alive.abort();
    if (!started) this.record('Warning', 'Failed', `Error: ${terminated.message}`);
    this.state.end(terminated);
    return terminated.exitCode;
  }

  private async scriptOutOfMemory(instance: Instance, signal: AbortSignal): Promise<void> {
    const delay = parseDuration(this.context.script('oom-after'));
    if (delay !== undefined && !this.isInit && (await pause(delay, signal))) instance.kill('OOMKilled');
  }

  private async enforceMemoryLimit(instance: Instance, signal: AbortSignal): Promise<void> {
    const limit = this.spec.resources?.limits?.memory;
    if (!limit || this.context.script('enforce-memory') !== 'true') return;
    while (await pause(NOTICE_MS, signal)) {
      if (instance.residentBytes() > (parseQuantity(limit) ?? Infinity)) return instance.kill('OOMKilled');
    }
  }

  private async probe(instance: Instance, signal: AbortSignal): Promise<void> {
    const { startupProbe, livenessProbe, readinessProbe } = this.context.isScripted
      ? ({} as V1Container)
      : this.spec;
    const outcomes = (kind: ProbeKind, probe: V1Probe): AsyncGenerator<boolean> => {
      const target = { ip: this.context.ip ?? '', container: this.spec, instance };
      const report = (output: string): void =>
        this.record('Warning', 'Unhealthy', `${kind} probe failed: ${output}`);
      return probeOutcomes(probe, target, report, signal);
    };

    if (startupProbe) {
      const outcome = await outcomes('Startup', startupProbe).next();
      if (outcome.done) return;
      if (!outcome.value) return this.killFor('startup', startupProbe, instance);
    }
    const serves = !this.isInit || isSidecar(this.spec);
    this.state.mark({ started: true, ready: serves && !readinessProbe });
    if (isSidecar(this.spec)) this.releaseOthers();

    const watchReadiness = async (probe: V1Probe): Promise<void> => {
      for await (const ready of outcomes('Readiness', probe)) this.state.mark({ ready });
    };
    if (readinessProbe) void watchReadiness(readinessProbe);
    if (!livenessProbe) return;
    for await (const live of outcomes('Liveness', livenessProbe)) {
      if (!live) return this.killFor('liveness', livenessProbe, instance);
    }
  }

  private killFor(
    kind: string,
    { terminationGracePeriodSeconds: grace }: V1Probe,
    instance: Instance,
  ): Promise<void> {
    this.record('Normal', 'Killing', `Container ${this.spec.name} failed ${kind} probe, will be restarted`);
    return instance.stop(grace === undefined ? this.context.gracePeriodMs : grace * 1000);
  }

  private restartsAfter(exitCode: number): boolean {
    const policy = this.context.pod.spec.restartPolicy;
    if (isSidecar(this.spec)) return true;
    if (policy === 'Never') return false;
    return exitCode !== 0 || (policy === 'Always' && !this.isInit);
  }

  private finish(exitCode: number): void {
    this.finished = true;
    this.state.mark({ ready: this.isInit && exitCode === 0 });
    if (exitCode === 0) this.releaseOthers();
  }

  private async waitToRestart(ranForMs: number, signal: AbortSignal): Promise<void> {
    const { name } = this.spec;
    const { description } = this.context;
    const delay = this.backOff.next(ranForMs, parseDuration(this.context.script('max-backoff')));
    const due = Date.now() + delay;
    if (!(await pause(NOTICE_MS, signal)) || delay === 0) return;
    const message = `back-off ${formatDuration(delay)} restarting failed container=${name} pod=${description}`;
    this.state.wait('CrashLoopBackOff', message);
    do {
      this.record('Warning', 'BackOff', `Back-off restarting failed container ${name} in pod ${description}`);
    } while (
      (await pause(Math.min(due - Date.now(), RESYNC_MS), signal)) &&
      due - Date.now() > NOTICE_MS / 10
    );
  }

  private record(type: 'Normal' | 'Warning', reason: string, message: string): void {
    if (this.context.isScripted) return;
    const fieldPath = `spec.${this.isInit ? 'initContainers' : 'containers'}{${this.spec.name}}`;
    this.context.events.record(type, reason, message, fieldPath);
  }
}
