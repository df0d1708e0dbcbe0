import type { V1Container, V1Pod, V1PodSpec } from '@kubernetes/client-node';
import type { ApiClient } from '../cluster/api';
import { labPath } from '../cluster/layout';
import { EventRecorder } from './events';

/** A pod as the API server returns it once it is bound: these fields are always there. */
export type BoundPod = V1Pod & {
  metadata: { name: string; namespace: string; uid: string };
  spec: V1PodSpec & { nodeName: string };
};

/** What a scenario can script, as `lab.whyz/…` annotations. */
type Script = 'enforce-memory' | 'log-bytes' | 'max-backoff' | 'oom-after' | 'pull-error' | 'scripted';

/** What the parts that run one pod share. */
export class PodContext {
  readonly events: EventRecorder;
  /** Set once the pod's network is up. */
  ip: string | undefined;
  /** A process that holds the pod's network and hostname. Scripted pods have none. */
  pausePid: number | undefined;

  constructor(
    readonly api: ApiClient,
    /** The latest version seen. */
    public pod: BoundPod,
    readonly clockOffsetMs: number,
    /** Asks for the pod's status to be written. */
    readonly changed: () => void,
  ) {
    this.events = new EventRecorder(api, pod, clockOffsetMs);
  }

  get apiPath(): string {
    return `/api/v1/namespaces/${this.pod.metadata.namespace}/pods/${this.pod.metadata.name}`;
  }

  /** The pod as the kubelet names it in messages. */
  get description(): string {
    const { name, namespace, uid } = this.pod.metadata;
    return `${name}_${namespace}(${uid})`;
  }

  get isScripted(): boolean {
    return this.script('scripted') === 'true';
  }

  get gracePeriodMs(): number {
    const { metadata, spec } = this.pod;
    return 1000 * (metadata.deletionGracePeriodSeconds ?? spec.terminationGracePeriodSeconds ?? 30);
  }

  script(name: Script): string | undefined {
    return this.pod.metadata.annotations?.[`lab.whyz/${name}`];
  }

  path(...parts: string[]): string {
    return labPath('pods', this.pod.metadata.uid, ...parts);
  }
}

export function isSidecar(container: V1Container): boolean {
  return container.restartPolicy === 'Always';
}
