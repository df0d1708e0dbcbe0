import { rm } from 'node:fs/promises';
import { isNotFound, type ApiClient } from '../cluster/api';
import { messageOf } from '../sandbox/programs';
import { ContainerRunner } from './container';
import { NETWORK_NOT_READY, type NetworkPlugin } from './network-plugin';
import { isSidecar, PodContext, type BoundPod } from './pod';
import { createPodNetwork } from './pod-network';
import { StatusWriter, type PodProgress } from './pod-status';
import { aborted, parseDuration, pause } from './time';
import { setUpVolumes, unregisteredVolumes } from './volumes';

const FIRST_MOUNT_RETRY_MS = 500;
const LONGEST_MOUNT_RETRY_MS = 122_000;
const VOLUME_REFRESH_MS = 20_000;
const NETWORK_RETRY_MS = 10_000;
const PLUGIN_RETRY_MS = 2000;

/** Takes one pod from binding to deletion. */
export class PodRunner {
  readonly context: PodContext;
  private readonly progress: PodProgress;
  private readonly status: StatusWriter;
  private readonly deleting = new AbortController();
  private releaseNetwork: (() => void) | undefined;

  constructor(
    api: ApiClient,
    pod: BoundPod,
    private readonly plugin: NetworkPlugin,
    clockOffsetMs: number,
  ) {
    this.context = new PodContext(api, pod, clockOffsetMs, () => void this.status.publish());
    const init = (pod.spec.initContainers ?? []).map((spec) => new ContainerRunner(this.context, spec, true));
    const main = pod.spec.containers.map((spec) => new ContainerRunner(this.context, spec, false));
    this.progress = { init, main, initialized: init.length === 0, over: false };
    this.status = new StatusWriter(this.context, this.progress);
    this.update(pod);
    this.run().catch((error: unknown) =>
      console.error(`Pod ${this.context.description}: ${messageOf(error)}`),
    );
  }

  update(pod: BoundPod): void {
    this.context.pod = pod;
    if (pod.metadata.deletionTimestamp) this.stop();
  }

  stop(): void {
    this.deleting.abort();
  }

  container(name: string): ContainerRunner | undefined {
    return [...this.progress.init, ...this.progress.main].find(({ spec }) => spec.name === name);
  }

  private async run(): Promise<void> {
    const { signal } = this.deleting;
    if (!this.context.isScripted) void this.status.publish();
    const [mounted] = await Promise.all([this.mountVolumes(signal), this.waitForPlugin(signal)]);
    if (mounted && (await this.connect(signal))) {
      void this.refreshVolumes(signal);
      await Promise.race([this.runContainers(), aborted(signal)]);
    }
    await this.shutDown();
    // A pod that has run to its end keeps its logs until it is deleted.
    await aborted(signal);
    await this.remove();
  }

  private lacksPlugin(): boolean {
    return !this.context.pod.spec.hostNetwork && !this.plugin.isReady();
  }

  private async waitForPlugin(signal: AbortSignal): Promise<void> {
    while (this.lacksPlugin() && !signal.aborted) {
      this.context.events.record('Warning', 'NetworkNotReady', `network is not ready: ${NETWORK_NOT_READY}`);
      await this.plugin.wait(PLUGIN_RETRY_MS, signal);
    }
  }

  private async mountVolumes(signal: AbortSignal): Promise<boolean> {
    for (let delay = FIRST_MOUNT_RETRY_MS; !signal.aborted; delay *= 2) {
      const held = this.lacksPlugin() ? unregisteredVolumes(this.context) : [];
      const failures = held.length > 0 ? held : await setUpVolumes(this.context);
      if (failures.length === 0) return true;
      for (const failure of failures) this.context.events.record('Warning', 'FailedMount', failure);
      await pause(
        Math.min(delay, parseDuration(this.context.script('max-backoff')) ?? LONGEST_MOUNT_RETRY_MS),
        signal,
      );
    }
    return false;
  }

  private async refreshVolumes(signal: AbortSignal): Promise<void> {
    while (!this.context.isScripted && (await pause(VOLUME_REFRESH_MS, signal)))
      await setUpVolumes(this.context);
  }

  private async connect(signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted && !this.releaseNetwork) {
      try {
        this.releaseNetwork = await createPodNetwork(this.context);
      } catch (error) {
        const message = `Failed to create pod sandbox: ${messageOf(error)}`;
        this.context.events.record('Warning', 'FailedCreatePodSandBox', message);
        await pause(NETWORK_RETRY_MS, signal);
      }
    }
    return !signal.aborted;
  }

  /** Returns when no container, sidecars apart, will run again. */
  private async runContainers(): Promise<void> {
    for (const container of this.progress.init) {
      const ended = container.start();
      await Promise.race([container.letsOthersStart, ended]);
      const { state, started } = container.state.status;
      if (!(isSidecar(container.spec) ? started : state?.terminated?.exitCode === 0)) return;
    }
    this.progress.initialized = true;
    await Promise.all(this.progress.main.map((container) => container.start()));
  }

  private async shutDown(): Promise<void> {
    const { init, main } = this.progress;
    await Promise.all(main.map((container) => container.stop()));
    for (const container of init.toReversed()) await container.stop();
    this.releaseNetwork?.();
    this.context.pausePid = undefined;
    this.progress.over = true;
    await this.status.publish();
  }

  private async remove(): Promise<void> {
    const { api, apiPath, pod } = this.context;
    await rm(this.context.path(), { recursive: true, force: true });
    try {
      await api.text('DELETE', apiPath, { gracePeriodSeconds: 0, preconditions: { uid: pod.metadata.uid } });
    } catch (error) {
      if (!isNotFound(error)) throw error;
    }
  }
}
