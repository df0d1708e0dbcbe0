import type { Applied } from '../../lib/kube/applied';
import { referencesOf, startSpecOf, templateOf, type AnyWorkload } from '../../lib/kube/start-spec';
import { otherScope, type NextStart, type PermissionFact } from '../../lib/observations/next-start';
import type { Needs } from '../../lib/risks/needs';
import { workloadKind } from '../../lib/kube/kinds/registry';
import type { Checking } from './checking';
import { Unread, type ClusterReads } from './cluster-reads';
import { readKinds } from './kinds';
import { readAbsent } from './references';
import { readOwnWebhooks } from './webhooks';

/** By a list, which is the right that whyz is sure to have. Null for one that is not in the cluster. */
function readWorkload({ reads, needs }: Checking): Promise<AnyWorkload | null | Unread> {
  const { namespace, kind, name, uid, rollout, settings } = needs.workload;
  const { api = '/api/v1', resource = 'pods' } = workloadKind(kind) ?? {};
  const path = `${api}/namespaces/${encodeURIComponent(namespace)}/${resource}`;
  const key = JSON.stringify([path, name, uid, rollout?.generation, settings]);
  return reads.remember(key, 'fixed', `list ${resource} in ${namespace}`, async () => {
    const query = { fieldSelector: `metadata.name=${name}` };
    const [found] = await reads.list({ path, query }, ({ metadata, spec }: AnyWorkload) => ({
      metadata: {
        labels: metadata?.labels,
        annotations: { ...metadata?.annotations, 'kubectl.kubernetes.io/last-applied-configuration': '' },
      },
      spec,
    }));
    return found ?? null;
  });
}

/** A manifest that leaves these out leaves them to whoever set them. */
function over(live: AnyWorkload | null, manifest: AnyWorkload): AnyWorkload {
  const { replicas, strategy, updateStrategy, selector, template } = live?.spec ?? {};
  const hasContainers = manifest.spec?.template?.spec?.containers?.length;
  return {
    ...manifest,
    spec: {
      replicas,
      strategy,
      updateStrategy,
      selector,
      ...manifest.spec,
      ...(!hasContainers && template && { template }),
    },
  };
}

/** Viewers of its namespace see this, and may have no right to know who else grants it something. */
function withoutOtherNamespaces<Found extends Pick<NextStart, 'kinds' | 'lease'>>(
  found: Found,
  own: string,
): Found {
  const masked = <Fact extends PermissionFact>(fact: Fact, known: string[]): Fact => {
    const after = fact.after && [
      ...new Set(fact.after.map((scope) => (known.includes(scope) ? scope : otherScope))),
    ];
    return { ...fact, before: after, after };
  };
  const { kinds, lease } = found;
  return {
    ...found,
    kinds: kinds.map((kind) => ({
      ...kind,
      permission: kind.permission && masked(kind.permission, ['', own]),
    })),
    lease: lease && masked(lease, ['', own, lease.namespace]),
  };
}

/** What the controller would meet. Whatever cannot be read is said in it. */
export async function readNextStart(
  reads: ClusterReads,
  applied: Applied | null,
  needs: Needs,
): Promise<NextStart> {
  const unread: NextStart['unread'] = [];
  const checking: Checking = {
    reads,
    applied,
    needs,
    unread(about, reason) {
      const { why, because } = typeof reason === 'string' ? new Unread(reason) : reason;
      if (!unread.some((each) => each.why === why))
        unread.push({ about, why, ...(because === 'failed' && { failed: true }) });
    },
  };
  const { namespace, kind, name, desired } = needs.workload;
  const live = await readWorkload(checking);
  const manifest = applied?.find<AnyWorkload>(kind, namespace, name);
  const changed = manifest && !(live instanceof Unread) ? over(live, manifest) : null;
  const workload = changed ?? live;
  if (live instanceof Unread || workload instanceof Unread || !workload) {
    checking.unread('workload', live instanceof Unread ? live : 'It is no longer in the cluster.');
    return {
      type: 'next-start',
      spec: null,
      kinds: [],
      lease: null,
      unprovided: [],
      absent: [],
      ownWebhooks: [],
      unread,
    };
  }
  const spec = startSpecOf(kind, live, changed, desired);
  const before = live ? startSpecOf(kind, live, null, desired).serviceAccount : undefined;
  const labels = templateOf(kind, workload).metadata?.labels ?? {};
  const [kinds, absent, ownWebhooks] = await Promise.all([
    readKinds(checking, { before, after: spec.serviceAccount }).then((found) =>
      applied ? found : withoutOtherNamespaces(found, namespace),
    ),
    readAbsent(checking, referencesOf(kind, workload)),
    readOwnWebhooks(checking, { labels, selector: workload.spec?.selector ?? { matchLabels: labels } }),
  ]);
  return {
    type: 'next-start',
    spec,
    ...kinds,
    absent,
    ownWebhooks,
    unread: unread.sort((a, b) => a.why.localeCompare(b.why)),
  };
}
