import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_NODES } from '../../cluster/nodes';
import { BRIDGE_ADDRESS } from '../../cluster/layout';
import { readUnder, removeUnder, storeAll, type Stored } from './etcd';
import { RELAY_PORT, startLogRelay } from './log-relay';
import type { BenchCluster } from './start';

const FIXED = [
  'namespaces',
  'serviceaccounts',
  'roles',
  'rolebindings',
  'clusterroles',
  'clusterrolebindings',
  'deployments',
  'replicasets',
];
const CHANGING = ['pods', 'leases', 'events'];
const FOLLOW_MS = 500;
/** Up to its version digit, and two more. A copy gets another version, so it never equals its original. */
const UID = /([\da-f]{8}-[\da-f]{4}-)4[\da-f]{2}(?=[\da-f]-[\da-f]{4}-[\da-f]{12})/g;

const twoDigits = (copy: number): string => String(copy).padStart(2, '0');
const namespaceOf = (original: string, copy: number): string => `c${twoDigits(copy)}${original.slice(3)}`;
const nodeOf = (original: string): string => original.replace('node', 'copy');

/** Every replacement is as long as what it replaces, which keeps an encoding's lengths right. */
function rewrite(text: string, namespace: string, copy: number): string {
  return text
    .replaceAll(namespace, namespaceOf(namespace, copy))
    .replace(/node-[ab]/g, nodeOf)
    .replace(UID, `$1c${twoDigits(copy)}`);
}

/**
 * More controllers than a small machine can run. Each copy has its own objects, which follow those of a
 * real controller, and that controller's process answers for its probes, metrics and log.
 */
export class Mirror {
  private readonly namespaces: string[];
  private readonly mirrored = new Map<string, string>();
  private work: Promise<void> = Promise.resolve();

  private constructor(
    cluster: BenchCluster,
    private copies: number,
  ) {
    this.namespaces = [...cluster.sound, ...cluster.crashing].map(({ namespace }) => namespace);
  }

  /** Stops the cluster's reconciling. `times` counts the real controllers too, and is at most 100. */
  static async multiply(cluster: BenchCluster, times: number): Promise<Mirror> {
    cluster.stopReconciling();
    const mirror = new Mirror(cluster, times - 1);
    for (const { metadata } of DEFAULT_NODES) {
      const status = {
        addresses: [{ type: 'InternalIP', address: BRIDGE_ADDRESS }],
        daemonEndpoints: { kubeletEndpoint: { Port: RELAY_PORT } },
        conditions: [{ type: 'Ready', status: 'True' }],
      };
      await cluster.api.create('/api/v1/nodes', { metadata: { name: nodeOf(metadata?.name ?? '') }, status });
    }
    await startLogRelay((namespace) => {
      const copy = Number(namespace.slice(1, 3));
      const original = mirror.namespaces.find((each) => namespaceOf(each, copy) === namespace);
      return original ? { namespace: original, rewrite: (line) => rewrite(line, original, copy) } : null;
    });
    await mirror.copy([...FIXED, ...CHANGING]);
    void mirror.follow();
    return mirror;
  }

  async shrinkTo(times: number): Promise<void> {
    const gone = Array.from({ length: this.copies - (times - 1) }, (_, index) => times - 1 + index);
    this.copies = times - 1;
    await this.work;
    const keys = [...this.mirrored.keys()];
    await removeUnder(
      gone.flatMap((copy) => keys.map((key) => rewrite(key, this.namespaceIn(key) ?? '', copy))),
    );
  }

  /** A failure here ends the sandbox, since the copies would no longer be true. */
  private async follow(): Promise<void> {
    for (;;) {
      await sleep(FOLLOW_MS, undefined, { ref: false });
      await (this.work = this.copy(CHANGING));
    }
  }

  private async copy(resources: string[]): Promise<void> {
    for (const resource of resources) {
      const scopes = CHANGING.includes(resource) ? this.namespaces : [''];
      const found = await Promise.all(scopes.map((scope) => readUnder(`/registry/${resource}/${scope}`)));
      await storeAll(found.flat().flatMap((stored) => this.copiesOf(stored)));
    }
  }

  private copiesOf({ key, value }: Stored): Stored[] {
    const namespace = this.namespaceIn(key);
    if (namespace === undefined || this.mirrored.get(key) === value) return [];
    this.mirrored.set(key, value);
    return Array.from({ length: this.copies }, (_, copy) => ({
      key: rewrite(key, namespace, copy),
      value: rewrite(value, namespace, copy),
    }));
  }

  private namespaceIn(key: string): string | undefined {
    return this.namespaces.find((namespace) => key.includes(`/${namespace}`));
  }
}
