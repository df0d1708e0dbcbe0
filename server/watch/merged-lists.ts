import type { V1ObjectMeta } from '@kubernetes/client-node';
import { selectorQuery, selects } from '../../lib/kube/selector';
import type { ApiRequest, ClusterClient } from '../cluster/contracts';
import { unlessAborted } from '../system/deadline';
import { ApiError } from '../cluster/errors';
import { MERGED_LISTS } from '../collect/limits';

interface List {
  metadata?: { continue?: string };
  items?: { metadata?: V1ObjectMeta }[] | null;
}

/** One namespace's part of a list across the cluster. */
interface Share {
  /** Of the whole collection. */
  path: string;
  namespace: string;
  labels: Record<string, string>;
}

interface Batch {
  shares: Share[];
  /** Null when each must ask for itself. */
  answer: Promise<List | null>;
}

const NAMESPACED = /^(?<api>.+)\/namespaces\/(?<namespace>[^/]+)\/(?<resource>[a-z]+)$/;
const EQUALITY = /^([\w./-]+)=([\w.-]+)$/;
const NO_NODE_LEASES = 'metadata.namespace!=kube-node-lease';

/** Only for a list from the API server's cache that would be short across the cluster too. */
function shareOf({ path, query = {} }: ApiRequest): Share | null {
  const { api, namespace, resource } = NAMESPACED.exec(path)?.groups ?? {};
  if (!namespace || query.resourceVersion !== '0' || query.fieldSelector) return null;
  const terms = query.labelSelector ? query.labelSelector.split(',') : [];
  const labels = Object.fromEntries(
    terms.flatMap((term) => {
      const [, key, value] = EQUALITY.exec(term) ?? [];
      return key && value ? [[key, value]] : [];
    }),
  );
  if (Object.keys(labels).length < terms.length) return null;
  const isShort = terms.length > 0 || (resource === 'leases' && namespace !== 'kube-node-lease');
  return isShort ? { path: `${api}/${resource}`, namespace, labels } : null;
}

function queryFor(shares: Share[]): Record<string, string> {
  const matchExpressions = Object.keys(shares[0]?.labels ?? {}).map((key) => ({
    key,
    operator: 'In',
    values: [...new Set(shares.flatMap(({ labels }) => labels[key] ?? []))],
  }));
  return matchExpressions.length > 0
    ? { labelSelector: selectorQuery({ matchExpressions }) }
    : { fieldSelector: NO_NODE_LEASES };
}

function partOf(list: List, { namespace, labels }: Share): List {
  const items = list.items?.filter(
    ({ metadata }) =>
      metadata?.namespace === namespace && selects({ matchLabels: labels }, metadata.labels ?? {}),
  );
  return { ...list, items };
}

/**
 * Controllers are found in bulk, and each lists its own pods, revisions and leases. Lists that come together
 * and select by the same label keys are sent as one across the cluster, whose version each can watch from.
 */
export function mergingLists(client: ClusterClient, signal: AbortSignal): ClusterClient {
  const gathering = new Map<string, Batch>();
  const refused = new Set<string>();

  async function send(shares: Share[], path: string, first: ApiRequest): Promise<List | null> {
    if (shares.length < MERGED_LISTS.fewest) return null;
    const query = { ...first.query, labelSelector: undefined, ...queryFor(shares) };
    try {
      const list = await client.json<List | null>({ ...first, path, query, signal });
      // A server without a cache answers in pages, and the next one is of no use to a single namespace.
      return Array.isArray(list?.items) && !list.metadata?.continue ? list : null;
    } catch (error) {
      if (!(error instanceof ApiError) || error.kind !== 'forbidden') throw error;
      refused.add(path);
      return null;
    }
  }

  function batchFor({ path, labels }: Share, request: ApiRequest): Batch {
    const key = [path, ...Object.keys(labels).sort()].join();
    const open = gathering.get(key);
    if (open && open.shares.length < MERGED_LISTS.most) return open;
    const shares: Share[] = [];
    const answer = Promise.resolve().then(() => {
      gathering.delete(key);
      return send(shares, path, request);
    });
    gathering.set(key, { shares, answer });
    return { shares, answer };
  }

  async function json<Body>(request: ApiRequest): Promise<Body> {
    const share = shareOf(request);
    if (!share || refused.has(share.path)) return client.json<Body>(request);
    const batch = batchFor(share, request);
    batch.shares.push(share);
    const list = await unlessAborted(batch.answer, request.signal);
    return list ? (partOf(list, share) as Body) : client.json<Body>(request);
  }

  return { ...client, json, stream: (request) => client.stream(request) };
}
