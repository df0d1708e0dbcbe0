import type { ApiClient } from '../../cluster/api';
import { until } from '../../cluster/wait';
import { serviceAccount } from '../../scenarios/builders/access';
import type { Manifest } from '../../scenarios/builders/scenario';
import { messageOf } from '../../sandbox/programs';
import { CROWDED_NAMESPACE } from './controllers';
import { storeCopies, type Replacements } from './copies';
import * as ordinary from './ordinary';

const APPLICATIONS_PER_NODE = 5;
const APPLICATIONS_PER_NAMESPACE = 25;
/** One application in this many lives in the crowded namespace. */
const CROWDED_SHARE = 5;
const MIN_POD_BYTES = 3500;
/** The kubelet's. */
const LEASE_RENEWAL_SECONDS = 10;

/** An object that the API server stored, of which the others of its kind are copies. */
interface Original {
  kind: string;
  path: string;
  key: string;
  uid: string;
}

const numbered = (prefix: string, index: number, digits: number): string =>
  `${prefix}-${String(index).padStart(digits, '0')}`;
const applicationName = (index: number): string => numbered('shop', index, 5);
const nodeName = (index: number): string => numbered('worker', index, 4);
const teamName = (index: number): string => numbered('team', index, 4);
const copiedUid = (uid: string, index: number): string =>
  uid.slice(0, -12) + index.toString(16).padStart(12, '0');
const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(to - from, 0) }, (_, offset) => from + offset);

/** The ordinary applications around the controllers, with their namespaces and nodes. */
export class Crowd {
  private applications = 0;
  private readonly originals: Original[] = [];

  constructor(private readonly api: ApiClient) {}

  get pods(): number {
    return this.applications * ordinary.PODS_PER_APPLICATION;
  }

  async growTo(pods: number): Promise<void> {
    const [from, to] = [Math.max(this.applications, 1), Math.ceil(pods / ordinary.PODS_PER_APPLICATION)];
    if (this.applications === 0) await this.createOriginals();
    const groups = (size: number): number[] => range(Math.ceil(from / size), Math.ceil(to / size));
    for (const original of this.originals) {
      if (original.kind === 'Namespace')
        await this.copy(original, groups(APPLICATIONS_PER_NAMESPACE), (index) => ({
          [CROWDED_NAMESPACE]: teamName(index),
        }));
      else if (original.kind === 'Node' || original.kind === 'Lease')
        await this.copyToNodes(original, groups(APPLICATIONS_PER_NODE));
      else {
        const indexes = range(from, to).filter(
          (index) => original.kind !== 'Event' || index % CROWDED_SHARE === 0,
        );
        await this.copy(original, indexes, (index) => this.placeOf(index, original));
      }
    }
    this.applications = Math.max(from, to);
    // Version 0 is answered from the server's cache, which takes the copies in as they come.
    const last = `/api/v1/pods?resourceVersion=0&labelSelector=app.kubernetes.io/name%3D${applicationName(this.applications - 1)}`;
    await until(
      'the API server to serve every pod',
      async () =>
        (await this.api.get<{ items: object[] }>(last)).items.length === ordinary.PODS_PER_APPLICATION,
      300_000,
    );
  }

  private placeOf(index: number, original: Original): Replacements {
    const crowded = index % CROWDED_SHARE === 0;
    const owners = this.originals.filter(({ kind }) =>
      original.kind === 'Event' ? kind === 'Pod' : /^(Deployment|ReplicaSet)$/.test(kind),
    );
    return {
      [applicationName(0)]: applicationName(index),
      [CROWDED_NAMESPACE]: teamName(crowded ? 0 : Math.floor(index / APPLICATIONS_PER_NAMESPACE)),
      [nodeName(0)]: nodeName(Math.floor(index / APPLICATIONS_PER_NODE)),
      ...Object.fromEntries(owners.map(({ uid }) => [uid, copiedUid(uid, index)])),
    };
  }

  private copy(
    { key, uid }: Original,
    indexes: number[],
    replacementsOf: (index: number) => Replacements,
  ): Promise<void> {
    return storeCopies(key, indexes.length, (position) => {
      const index = indexes[position] ?? 0;
      return { ...replacementsOf(index), [uid]: copiedUid(uid, index) };
    });
  }

  private copyToNodes(original: Original, nodes: number[]): Promise<void> {
    return this.copy(original, nodes, (index) => ({ [nodeName(0)]: nodeName(index) }));
  }

  private async createOriginals(): Promise<void> {
    const application = { namespace: CROWDED_NAMESPACE, name: applicationName(0) };
    const space = `/api/v1/namespaces/${CROWDED_NAMESPACE}`;
    const { metadata } = await this.api.get<{ metadata: { uid: string } }>(space);
    this.originals.push({
      kind: 'Namespace',
      path: space,
      key: `/registry/namespaces/${CROWDED_NAMESPACE}`,
      uid: metadata.uid,
    });
    await this.create(ordinary.node(nodeName(0)));
    this.keepRenewing(await this.create(ordinary.nodeLease(nodeName(0))));
    for (const manifest of [serviceAccount(application), ...ordinary.configurationAccess(application)])
      await this.create(manifest);
    const deployment = await this.create(ordinary.deployment(application));
    await this.create(ordinary.replicaSet(application, ordinary.EARLIER_HASH, deployment.uid));
    const current = await this.create(
      ordinary.replicaSet(application, ordinary.CURRENT_HASH, deployment.uid),
    );
    for (const replica of range(0, ordinary.PODS_PER_APPLICATION)) {
      const manifest = ordinary.pod(application, replica, nodeName(0), current.uid);
      const { path, uid } = await this.create(manifest);
      const { length } = await this.api.text('GET', path);
      if (length < MIN_POD_BYTES) throw new Error(`An ordinary pod has only ${length} bytes.`);
      await this.create(ordinary.startedEvent({ ...application, name: manifest.metadata?.name ?? '' }, uid));
    }
  }

  private async create(manifest: Manifest): Promise<Original> {
    const { apiVersion, kind, metadata: { namespace, name } = {}, status } = manifest;
    const resource = `${kind.toLowerCase()}s`;
    const scope = namespace ? `/namespaces/${namespace}` : '';
    const collection = `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${scope}/${resource}`;
    const { metadata } = await this.api.create<{ metadata: { uid: string } }>(collection, manifest);
    const path = `${collection}/${name}`;
    if (status) await this.api.patch(`${path}/status`, { status });
    // etcd still has nodes under their first name.
    const key = kind === 'Node' ? `/registry/minions/${name}` : `/registry/${resource}/${namespace}/${name}`;
    const original = { kind, path, key, uid: metadata.uid };
    this.originals.push(original);
    return original;
  }

  /** Each second, a tenth of the nodes. */
  private keepRenewing(lease: Original): void {
    let turn = 0;
    const renew = async (): Promise<void> => {
      turn = (turn + 1) % LEASE_RENEWAL_SECONDS;
      const nodes = range(1, Math.ceil(this.applications / APPLICATIONS_PER_NODE));
      await this.api.patch(lease.path, ordinary.nodeLease(nodeName(0)));
      await this.copyToNodes(
        lease,
        nodes.filter((index) => index % LEASE_RENEWAL_SECONDS === turn),
      );
    };
    setInterval(
      () =>
        void renew().catch((error: unknown) => console.error(`Renewing node leases: ${messageOf(error)}`)),
      1000,
    ).unref();
  }
}
