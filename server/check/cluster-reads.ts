import type { V1CustomResourceDefinition } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import { implicitGroups } from '../../lib/kube/rbac';
import type { Denial } from '../../lib/observations/questions';
import { whyUnavailable } from '../answers/api';
import { discoverApis, type Apis } from '../answers/catalog';
import type { ClusterClient } from '../cluster/contracts';
import { ApiError, isForbidden } from '../cluster/errors';
import { listAll, type ListOptions } from '../cluster/list';
import type { TokenApi } from '../cluster/token-api';

/** Why something could not be read, as a sentence. */
export class Unread {
  constructor(
    readonly why: string,
    readonly because: 'refused' | 'failed' | 'unknowable' = 'unknowable',
  ) {}
}

/** A row of a table has no annotations, where `kubectl apply` leaves a copy of a Secret's values. There is no fallback. */
const AS_TABLE = 'application/json;as=Table;g=meta.k8s.io;v=v1';

/** How long an answer is used. `shared` serves every controller, `object` is of one, and `fixed` cannot change. */
type Life = 'shared' | 'object' | 'fixed';

const LEAST_MS = 15_000;
const MOST_BUSY_MS = 6000;
const REFUSED_MS = 600_000;
/** What holds the reads of a settled whyz to a fifth of a request a second. */
const PACE = {
  sharedMsPerController: 2400,
  mostSharedMs: 120_000,
  /** For each page of the lists beyond their first. */
  sharedMsPerPage: 15_000,
  mostPagedMs: 600_000,
  msPerObject: 10_000,
  freeObjects: 6,
  perBusyMs: 100,
};

interface Kept {
  answer: Promise<unknown>;
  life: Life;
  at: number;
  usedAt: number;
  /** A large list is read less often. */
  tookMs?: number;
  /** A refusal is kept longer, and a failure or an absence less long. */
  lifeMs?: number;
}

/** What a check reads of the cluster, each thing once. */
export class ClusterReads {
  private readonly kept = new Map<string, Kept>();
  private readonly morePages = new Map<string, number>();

  constructor(
    private readonly client: ClusterClient,
    private readonly reviews: Pick<TokenApi, 'may'>,
    private readonly signal: AbortSignal,
  ) {}

  /** Forgets what is too old for a cluster of this many controllers, and what nothing has asked for since `usedSince`. */
  expire(controllers: number, usedSince: number): void {
    const objects = [...this.kept.values()].filter(({ life }) => life === 'object').length;
    const morePages = [...this.morePages.values()].reduce((sum, pages) => sum + pages, 0);
    const lives = {
      shared: Math.max(
        Math.min(PACE.mostSharedMs, controllers * PACE.sharedMsPerController),
        Math.min(PACE.mostPagedMs, morePages * PACE.sharedMsPerPage),
      ),
      object: (objects - PACE.freeObjects) * PACE.msPerObject,
      fixed: Infinity,
    };
    for (const [key, { life, at, usedAt, tookMs = 0, lifeMs = lives[life] }] of this.kept)
      if (usedAt < usedSince || Date.now() - at >= Math.max(LEAST_MS, lifeMs, tookMs * PACE.perBusyMs) - 1000)
        this.kept.delete(key);
  }

  /** `action` completes "whyz may not …". */
  remember<Value>(
    key: string,
    life: Life,
    action: string,
    read: () => Promise<Value>,
  ): Promise<Value | Unread> {
    const earlier = this.kept.get(key);
    if (earlier) {
      earlier.usedAt = Date.now();
      return earlier.answer as Promise<Value | Unread>;
    }
    const answer = read().then(
      (value) => {
        if (value === false) kept.lifeMs = 2 * LEAST_MS;
        return value;
      },
      (error: unknown) => {
        kept.lifeMs = isForbidden(error) ? REFUSED_MS : LEAST_MS;
        return new Unread(whyUnavailable(error, action), isForbidden(error) ? 'refused' : 'failed');
      },
    );
    const kept: Kept = { answer, life, at: Date.now(), usedAt: Date.now() };
    this.kept.set(key, kept);
    void answer.then(() => (kept.tookMs = Math.min(Date.now() - kept.at, MOST_BUSY_MS)));
    return answer;
  }

  /** Keeps only what `take` makes of each item. */
  async list<Item, Taken = Item>(
    options: Omit<ListOptions, 'signal'>,
    take: (item: Item) => Taken,
  ): Promise<Taken[]> {
    const taken: Taken[] = [];
    let pages = 0;
    await listAll<Item>(this.client, { ...options, signal: this.signal }, (items) => {
      if (pages++ > 0) this.morePages.set(options.path, pages - 1);
      for (const item of items) taken.push(take(item));
    });
    return taken;
  }

  get<Body>(path: string, query?: Record<string, string>, accept?: string): Promise<Body> {
    return this.client.json<Body>({ path, query, accept, signal: this.signal });
  }

  /** Null if there is no such object. */
  find<Body>(path: string, query?: Record<string, string>, accept?: string): Promise<Body | null> {
    return this.get<Body>(path, query, accept).catch((error: unknown) => {
      if (error instanceof ApiError && error.kind === 'not-found') return null;
      throw error;
    });
  }

  apis(): Promise<Apis | Unread> {
    return this.remember('apis', 'shared', 'read API discovery', () =>
      discoverApis((path, accept) => this.get(path, undefined, accept)),
    );
  }

  /** The versions that a CRD has and does not serve. */
  async switchedOff(name: string): Promise<string[]> {
    const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${encodeURIComponent(name)}`;
    const versions = await this.remember(path, 'shared', 'get CRDs', async () => {
      const definition = await this.find<Raw<V1CustomResourceDefinition>>(path);
      return (definition?.spec.versions ?? []).flatMap((version) => (version.served ? [] : version.name));
    });
    return versions instanceof Unread ? [] : versions;
  }

  async exists(resource: string, namespace: string, name: string): Promise<boolean | Unread> {
    const path = corePath(resource, namespace, name);
    const action = `get ${resource} in ${namespace}`;
    const read = async (): Promise<boolean> =>
      (await this.find(path, { includeObject: 'None' }, AS_TABLE)) !== null;
    // One refusal answers for the others, and does not fill the audit log.
    const refusal = `refused ${resource} ${this.client.inCluster ? '' : namespace}`;
    const refused = await this.remember(refusal, 'fixed', `get ${resource}`, async () => {
      const first = await this.remember(path, 'object', action, read);
      if (first instanceof Unread && first.because === 'refused') throw new ApiError('forbidden', first.why);
    });
    return refused instanceof Unread
      ? new Unread(`whyz may not ${action}.`, 'refused')
      : this.remember(path, 'object', action, read);
  }

  /** What all of the API server's authorizers say. Null if whyz may not ask. */
  async review({ user, ...request }: Denial, name?: string): Promise<boolean | null> {
    const attributes = { ...request, namespace: request.namespace ?? undefined, name };
    const allowed = await this.remember(
      JSON.stringify([user, attributes]),
      'shared',
      'create SubjectAccessReviews',
      () => this.reviews.may({ user, groups: implicitGroups(user) }, attributes),
    );
    return allowed instanceof Unread ? null : allowed;
  }
}

export function corePath(resource: string, namespace: string, name?: string): string {
  return `/api/v1/namespaces/${encodeURIComponent(namespace)}/${resource}${name ? `/${encodeURIComponent(name)}` : ''}`;
}
