import type { V1APIGroup, V1APIResourceList } from '@kubernetes/client-node';
import type { Context } from '../collect/context';
import { ANSWERS } from '../collect/limits';
import { getJson } from './api';
import { expiringCache, shared } from '../system/cache';

export interface ApiResource {
  group: string;
  version: string;
  resource: string;
  kind: string;
}

interface AggregatedGroup {
  metadata?: { name?: string };
  /** The preferred one first. */
  versions?: {
    version: string;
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
    const [core, others] = await Promise.all([
      this.get<Root>('/api', AGGREGATED),
      this.get<Root>('/apis', AGGREGATED),
    ]);
    const resources = [...(core.items ?? []), ...(others.items ?? [])].flatMap(fromAggregated);
    const unlisted = [
      ...(core.items ? [] : [{ group: '', version: 'v1' }]),
      ...(others.groups ?? []).flatMap(({ name, versions }) =>
        versions.map(({ version }) => ({ group: name, version })),
      ),
    ];
    resources.push(...(await Promise.all(unlisted.map((each) => this.loadVersion(each)))).flat());
    this.known = { resources, at: Date.now() };
    return resources;
  }

  private async loadVersion(where: Pick<ApiResource, 'group' | 'version'>): Promise<ApiResource[]> {
    // One broken aggregated API must not hide the others.
    const list = await this.get<V1APIResourceList>(groupPath(where)).catch(() => null);
    return (list?.resources ?? [])
      .filter(({ name, verbs }) => !name.includes('/') && verbs?.includes('watch'))
      .map(({ name, kind }) => ({ ...where, resource: name, kind }));
  }

  private get<Body>(path: string, accept?: string): Promise<Body> {
    return getJson<Body>(this.context, { path, accept, signal: this.signal });
  }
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
