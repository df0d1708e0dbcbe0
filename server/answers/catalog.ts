import type { V1APIGroup, V1APIResourceList } from '@kubernetes/client-node';
import type { Context } from '../collect/context';
import { ANSWERS } from '../collect/limits';
import { getJson } from './api';
import { expiringCache, shared } from '../system/cache';
import type { ApiResource } from '../../lib/kube/served';

interface AggregatedGroup {
  metadata?: { name?: string };
  /** The preferred one first. */
  versions?: {
    version: string;
    freshness?: string;
    resources?: { resource: string; responseKind?: { kind?: string }; verbs?: string[] }[];
  }[];
}

/** `items` in the aggregated form. Servers without it send `groups`, or for the core group neither. */
interface Root {
  items?: AggregatedGroup[];
  groups?: V1APIGroup[];
}

const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .concat('application/json')
  .join(',');

export function groupPath({ group, version }: Pick<ApiResource, 'group' | 'version'>): string {
  const prefix = group === '' ? '/api' : `/apis/${encodeURIComponent(group)}`;
  return `${prefix}/${encodeURIComponent(version)}`;
}

/** What the API server serves that can be watched. */
export class Catalog {
  private readonly cache = expiringCache<Promise<ApiResource[]>>(ANSWERS.objectCount.refreshMs, 1);
  private known: { resources: ApiResource[]; at: number } | null = null;

  constructor(
    private readonly context: Context,
    private readonly signal: AbortSignal,
  ) {}

  /** By kind or by resource name, with or without its group: one for each group that has it. */
  async find(name: string): Promise<ApiResource[]> {
    const fresh = this.known && Date.now() - this.known.at < ANSWERS.objectCount.discoveryMs;
    const found = fresh ? named(name, this.known?.resources ?? []) : [];
    // A definition may have been installed since.
    return found.length > 0 ? found : named(name, await shared(this.cache, '', () => this.load()));
  }

  private async load(): Promise<ApiResource[]> {
    const get = <Body>(path: string, accept?: string): Promise<Body> =>
      getJson<Body>(this.context, { path, accept, signal: this.signal });
    const { resources } = await discoverApis(get);
    this.known = { resources, at: Date.now() };
    return resources;
  }
}

export interface Apis {
  resources: ApiResource[];
  /** The groups whose discovery failed, and which may serve more. */
  unlisted: string[];
}

export async function discoverApis(
  get: <Body>(path: string, accept?: string) => Promise<Body>,
): Promise<Apis> {
  const [core, others] = await Promise.all([get<Root>('/api', AGGREGATED), get<Root>('/apis', AGGREGATED)]);
  const groups = [...(core.items ?? []), ...(others.items ?? [])];
  const unlisted = groups.flatMap(({ metadata, versions = [] }) =>
    versions.some(({ freshness }) => freshness === 'Stale') ? (metadata?.name ?? '') : [],
  );
  const separate = [
    ...(core.items ? [] : [{ group: '', version: 'v1' }]),
    ...(others.groups ?? []).flatMap(({ name, versions }) =>
      versions.map(({ version }) => ({ group: name, version })),
    ),
  ];
  const loadVersion = async (where: Pick<ApiResource, 'group' | 'version'>): Promise<ApiResource[]> => {
    // One broken aggregated API must not hide the others.
    const list = await get<V1APIResourceList>(groupPath(where)).catch(() => null);
    if (!list) unlisted.push(where.group);
    return (list?.resources ?? [])
      .filter(({ name, verbs }) => !name.includes('/') && verbs?.includes('watch'))
      .map(({ name, kind }) => ({ ...where, resource: name, kind }));
  };
  const more = await Promise.all(separate.map(loadVersion));
  return { resources: [...groups.flatMap(fromAggregated), ...more.flat()], unlisted };
}

function fromAggregated({ metadata, versions = [] }: AggregatedGroup): ApiResource[] {
  const group = metadata?.name ?? '';
  return versions.flatMap(({ version, resources = [] }) =>
    resources
      .filter(({ verbs }) => verbs?.includes('watch'))
      .map(({ resource, responseKind }) => ({ group, version, resource, kind: responseKind?.kind ?? '' })),
  );
}

function named(name: string, resources: ApiResource[]): ApiResource[] {
  return (
    resources
      .filter(({ kind, resource, group }) =>
        [kind, resource].some((own) => [own, `${own}.${group}`].includes(name)),
      )
      // That group serves the core group's events again.
      .filter(({ group }) => group !== 'events.k8s.io')
      .filter(({ group }, index, all) => all.findIndex((other) => other.group === group) === index)
  );
}
