import type { V1ObjectMeta } from '@kubernetes/client-node';
import type { ApiRequest, ClusterClient } from './contracts';
import { pause } from '../system/deadline';
import { ApiError } from './errors';

export interface ListOptions {
  path: string;
  query?: Record<string, string | undefined>;
  /** Leaves out spec and status. */
  metadataOnly?: boolean;
  /**
   * Takes the answer from the API server's cache, which spares etcd a scan for a selector. It may lag, and
   * comes in one page, so it is for short lists that a watch follows.
   */
  fromCache?: boolean;
  signal: AbortSignal;
}

interface Page<T> {
  metadata?: { resourceVersion?: string; continue?: string };
  items?: T[] | null;
}

const PAGE_SIZE = '500';
const PAGE_TIMEOUT_MS = 60_000;
const MAX_TRIES = 4;
const DEFAULT_RETRY_AFTER_MS = 1000;

/** Lists page by page and returns the resourceVersion. No object comes twice, even after a restart. */
export async function listAll<T>(
  client: ClusterClient,
  options: ListOptions,
  onPage: (items: T[]) => void,
): Promise<string> {
  const delivered = new Set<string>();

  function isNew(item: T): boolean {
    const uid = (item as { metadata?: V1ObjectMeta }).metadata?.uid;
    if (!uid) return true;
    if (delivered.has(uid)) return false;
    delivered.add(uid);
    return true;
  }

  return restartingOnExpiry(() => listOnce<T>(client, options, (items) => onPage(items.filter(isNew))));
}

/** The snapshot behind a list can be compacted away between two of its pages. */
export async function restartingOnExpiry<Result>(list: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await list();
    } catch (error) {
      if (tries === MAX_TRIES || !(error instanceof ApiError) || error.kind !== 'expired') throw error;
    }
  }
}

export async function listOnce<T>(
  client: ClusterClient,
  options: ListOptions,
  onPage: (items: T[]) => void,
): Promise<string> {
  const firstPage = options.fromCache ? { resourceVersion: '0' } : {};
  let next: string | undefined;
  for (;;) {
    const page = await fetchPage<T>(client, {
      path: options.path,
      query: { limit: PAGE_SIZE, ...options.query, ...(next ? { continue: next } : firstPage) },
      accept: options.metadataOnly ? acceptAs('PartialObjectMetadataList') : undefined,
      timeoutMs: PAGE_TIMEOUT_MS,
      signal: options.signal,
    });
    if (!page?.metadata || !Array.isArray(page.items ?? [])) {
      throw new ApiError('server', `The API server of ${client.name} sent no list for ${options.path}.`);
    }
    onPage(page.items ?? []);
    next = page.metadata.continue;
    if (!next) return page.metadata.resourceVersion ?? '';
  }
}

/** Falls back to whole objects, because not every aggregated API can convert. */
export function acceptAs(kind: 'PartialObjectMetadata' | 'PartialObjectMetadataList'): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`;
}

/** Waits out throttling here, since starting the list again would only add to the load. */
async function fetchPage<T>(client: ClusterClient, request: ApiRequest): Promise<Page<T> | null> {
  for (let tries = 1; ; tries++) {
    try {
      return await client.json<Page<T> | null>(request);
    } catch (error) {
      if (tries === MAX_TRIES || !(error instanceof ApiError) || error.kind !== 'throttled') throw error;
      await pause(error.retryAfterMs ?? DEFAULT_RETRY_AFTER_MS, request.signal);
      request.signal.throwIfAborted();
    }
  }
}
