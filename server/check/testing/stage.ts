import { Applied } from '../../../lib/kube/applied';
import type { Manifest } from '../../../lib/kube/manifest';
import { needsOf } from '../../../lib/risks/needs';
import type { FakeCluster } from '../../../lib/testing/fake-cluster';
import type { ControllerEntry } from '../../../lib/view/entry';
import type { ApiRequest, ClusterClient } from '../../cluster/contracts';
import { ApiError } from '../../cluster/errors';
import { ClusterReads } from '../cluster-reads';
import { readNextStart } from '../next-start';

export type AnyObject = Manifest['object'] & Record<string, unknown>;

/** An API server that has some objects, for the reads of a check. */
export class Stage {
  objects: AnyObject[] = [];
  /** `GROUP/VERSION/PLURAL/KIND`. */
  served = ['/v1/configmaps/ConfigMap', '/v1/secrets/Secret', 'db.example/v1/clusters/Cluster'];
  refused: RegExp = /^$/;
  /** What its authorizers say. Null refuses the review. */
  reviewed: boolean | null = false;
  readonly requests: ApiRequest[] = [];

  async check(fake: FakeCluster, manifests?: AnyObject[]): Promise<ControllerEntry> {
    const client = {
      inCluster: false,
      json: (request: ApiRequest) => Promise.resolve().then(() => this.answer(request)),
    };
    const may = (): Promise<boolean> =>
      this.reviewed === null
        ? Promise.reject(new ApiError('forbidden', 'no'))
        : Promise.resolve(this.reviewed);
    const reads = new ClusterReads(client as ClusterClient, { may }, new AbortController().signal);
    const files = manifests?.map((object) => ({ file: '-', line: 1, isHook: false, object }));
    const standing = fake.model.standing(fake.key, fake.now);
    if (!standing) throw new Error('There is no controller.');
    const next = await readNextStart(
      reads,
      files ? new Applied(files, 'db') : null,
      needsOf(standing.assessment),
    );
    fake.observe({ ...next, controller: fake.key });
    return fake.entry();
  }

  private answer(request: ApiRequest): unknown {
    const { path, query = {} } = request;
    this.requests.push(request);
    if (this.refused.test(path)) throw new ApiError('forbidden', 'no');
    if (path === '/api') return { items: [] };
    if (path === '/apis') return { items: this.served.map(groupOf) };
    const [, namespace, resource, name] =
      /\/v1(?:\/namespaces\/([^/]+)(?=\/))?\/([^/]+)(?:\/(.+))?$/.exec(path) ?? [];
    const wanted = name ?? query.fieldSelector?.replace('metadata.name=', '');
    const items = this.objects.filter(
      ({ kind, metadata }) =>
        `${kind.toLowerCase()}s` === resource &&
        (namespace ?? metadata.namespace) === metadata.namespace &&
        (wanted ?? metadata.name) === metadata.name,
    );
    if (!name) return { metadata: {}, items };
    if (items.length === 0) throw new ApiError('not-found', 'no');
    return request.accept?.includes('Table') ? { rows: [] } : items[0];
  }
}

function groupOf(served: string): object {
  const [name, version, resource, kind] = served.split('/');
  return {
    metadata: { name },
    versions: [{ version, resources: [{ resource, responseKind: { kind }, verbs: ['watch'] }] }],
  };
}
