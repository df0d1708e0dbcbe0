import type { ApiClient } from '../../cluster/api';
import { BULK_LABEL } from '../../cluster/layout';
import type { ControllerKey } from '../../../lib/observations/key';
import type { Identity } from '../../scenarios/builders/scenario';
import { storeCopies } from './copies';
import { writeApart } from './etcd';
import * as ordinary from './ordinary';

export type Stage = 'creating' | 'running' | 'ready' | 'crashed';

interface Created {
  metadata: { uid: string };
}

const fourDigits = (index: number): string => String(index).padStart(4, '0');
const nodeName = (index: number): string => `edge-${fourDigits(index)}`;
/** The letter keeps it apart from the original. */
const withIndex = (uid: string, index: number): string =>
  `${uid.slice(0, -5)}${uid.at(-5) === 'a' ? 'b' : 'a'}${fourDigits(index)}`;

/** Nodes that no agent serves. */
export async function createEdgeNodes(api: ApiClient, count: number): Promise<void> {
  const { metadata } = await api.create<Created>('/api/v1/nodes', ordinary.node(nodeName(0)));
  await storeCopies(`/registry/minions/${nodeName(0)}`, count - 1, (position) => ({
    [nodeName(0)]: nodeName(position + 1),
    [metadata.uid]: withIndex(metadata.uid, position + 1),
  }));
}

/**
 * A controller with a pod on each of the first edge nodes, whose statuses are written as a kubelet would.
 * It has no processes, so its pods refuse connections and have no logs. The cluster must not be reconciling.
 */
export class ScriptedDaemonSet {
  readonly key: ControllerKey;
  restarts = 0;
  private readonly space: string;
  private uid = '';
  private podUid = '';
  private generation = 0;
  private startedAt = new Date(Date.now() - 3_600_000);
  private lastState: object | null = null;

  constructor(
    private readonly api: ApiClient,
    private readonly identity: Identity,
    private readonly pods: number,
  ) {
    this.key = `${identity.namespace}/DaemonSet/${identity.name}`;
    this.space = `namespaces/${identity.namespace}`;
  }

  /** In a namespace of its own, with every pod Ready for an hour. */
  async create(): Promise<void> {
    const { namespace, name } = this.identity;
    await this.api.create('/api/v1/namespaces', { metadata: { name: namespace } });
    await this.api.create(`/api/v1/${this.space}/serviceaccounts`, { metadata: { name } });
    const { selector, template } = ordinary.deployment(this.identity).spec as Record<string, object>;
    const { metadata } = await this.api.create<Created>(`/apis/apps/v1/${this.space}/daemonsets`, {
      metadata: { name, annotations: { 'whyz/watch': 'true' } },
      spec: { selector, template },
    });
    this.uid = metadata.uid;
    await this.createFirstPod();
    await this.report('ready');
  }

  /** The name of the pod on the first node. The others are copies of it. */
  get firstPod(): string {
    return this.podName(0);
  }

  /** Every container has just exited with an error, and been started again. */
  restart(): void {
    this.lastState = { terminated: this.termination() };
    this.restarts++;
    this.startedAt = new Date();
  }

  /** Deletes every pod, and creates its successor. */
  async replacePods(): Promise<void> {
    const keys = Array.from({ length: this.pods }, (_, index) => this.podKey(index));
    await writeApart(
      'deleterange',
      keys.map((key) => ({ key: btoa(key) })),
    );
    this.generation++;
    this.restarts = 0;
    this.lastState = null;
    await this.createFirstPod();
    await this.report('creating');
    this.startedAt = new Date();
  }

  async report(stage: Stage): Promise<void> {
    await this.reportFirstPod(stage);
    await storeCopies(
      this.podKey(0),
      this.pods - 1,
      (position) => ({
        [this.firstPod]: this.podName(position + 1),
        [nodeName(0)]: nodeName(position + 1),
        [this.podUid]: withIndex(this.podUid, position + 1),
      }),
      { watched: true },
    );
    const ready = stage === 'ready' ? this.pods : 0;
    await this.api.patch(`/apis/apps/v1/${this.space}/daemonsets/${this.identity.name}/status`, {
      status: {
        observedGeneration: 1,
        desiredNumberScheduled: this.pods,
        currentNumberScheduled: this.pods,
        updatedNumberScheduled: this.pods,
        numberReady: ready,
        numberAvailable: ready,
      },
    });
  }

  async reportFirstPod(stage: Stage): Promise<void> {
    const ready = stage === 'ready';
    const running = { running: { startedAt: this.startedAt } };
    const state = {
      creating: { waiting: { reason: 'ContainerCreating' } },
      running,
      ready: running,
      crashed: { terminated: this.termination() },
    }[stage];
    const status = {
      phase: stage === 'creating' ? 'Pending' : 'Running',
      hostIP: '10.244.128.1',
      podIP: '10.244.129.1',
      conditions: ['PodScheduled', 'Initialized', 'ContainersReady', 'Ready'].map((type) => ({
        type,
        status: ready || !type.endsWith('Ready') ? 'True' : 'False',
        lastTransitionTime: this.startedAt,
      })),
      containerStatuses: [
        {
          name: 'web',
          image: 'registry.example/agent:v2.14.3',
          imageID: `registry.example/agent@sha256:${'5f1c09ab'.repeat(8)}`,
          ...(stage !== 'creating' && { containerID: this.containerId() }),
          ready,
          started: state === running,
          restartCount: this.restarts,
          state,
          lastState: this.lastState ?? {},
        },
      ],
    };
    await this.api.patch(`/api/v1/${this.space}/pods/${this.firstPod}/status`, { status });
  }

  private podKey(index: number): string {
    return `/registry/pods/${this.identity.namespace}/${this.podName(index)}`;
  }

  private podName(index: number): string {
    return `${this.identity.name}-g${this.generation}-${fourDigits(index)}`;
  }

  /** It holds the pod's uid, so each copy gets its own. */
  private containerId(): string {
    return `containerd://${this.podUid}${String(this.restarts).padStart(28, '0')}`;
  }

  private termination(): object {
    const times = { startedAt: this.startedAt, finishedAt: new Date() };
    return { exitCode: 137, reason: 'OOMKilled', containerID: this.containerId(), ...times };
  }

  private async createFirstPod(): Promise<void> {
    const { name } = this.identity;
    const { metadata, spec } = ordinary.pod(this.identity, 0, nodeName(0), this.uid);
    const owner = { apiVersion: 'apps/v1', kind: 'DaemonSet', name, uid: this.uid, controller: true };
    const labels = {
      ...metadata?.labels,
      'pod-template-hash': undefined,
      'controller-revision-hash': ordinary.CURRENT_HASH,
      [BULK_LABEL]: 'true',
    };
    const created = await this.api.create<Created>(`/api/v1/${this.space}/pods`, {
      metadata: { ...metadata, name: this.firstPod, labels, ownerReferences: [owner] },
      spec,
    });
    this.podUid = created.metadata.uid;
  }
}
