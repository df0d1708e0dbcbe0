import type { V1ObjectMeta } from '@kubernetes/client-node';
import { timeOf, type Raw } from '../../lib/kube/raw';
import type { ApiResource } from '../../lib/kube/served';
import type { KindFact } from '../../lib/observations/next-start';
import type { NeededKind } from '../../lib/risks/needs';
import { groupPath } from '../answers/catalog';
import { countIn, type CountPage } from '../answers/object-count';
import { acceptAs } from '../cluster/list';
import type { Checking } from './checking';
import { Unread } from './cluster-reads';

/** These are replaced all the time, so those that are left say nothing of how many there were. */
const shortLived = [
  'pods',
  'events',
  'jobs',
  'replicasets',
  'endpointslices',
  'leases',
  'nodes',
  'controllerrevisions',
];

/** Fewer sync in good time, if the last start was quick. */
const manyObjects = 5000;

/** `scopes` are the namespaces in which the controller may watch the kind. */
export async function readGrowth(
  { reads, needs: { sync }, unread }: Checking,
  { countAtStart }: NeededKind,
  api: Omit<ApiResource, 'kind'>,
  scopes: string[] | null,
): Promise<KindFact['growth']> {
  if (!sync) return null;
  const { resource } = api;
  const unknown = (why: string): null => {
    if (sync.wasSlow) unread('counts', `The growth of ${resource} since its last start is not known: ${why}`);
    return null;
  };
  if (resource === 'secrets') return unknown('whyz never lists Secrets.');
  const namespace = scopes?.length === 1 ? scopes[0] : '';
  const path = `${groupPath(api)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${encodeURIComponent(resource)}`;
  const action = `list ${resource}`;
  const now = await reads.remember(`count ${path}`, 'object', action, async () =>
    countIn(await reads.get<CountPage>(path, { limit: '1' }, acceptAs('PartialObjectMetadataList'))),
  );
  if (now instanceof Unread || now === null) return unknown(now?.why ?? 'the API server gives no count.');
  if (!sync.wasSlow && now < manyObjects) return null;
  if (countAtStart !== null && !namespace) return { then: countAtStart, now, basis: 'counted' };
  if (shortLived.includes(resource)) return unknown('whyz did not count them then.');
  const then = await reads.remember(`created ${path} ${sync.endedAt}`, 'fixed', action, async () => {
    const times = await reads.list(
      { path, metadataOnly: true },
      ({ metadata }: { metadata?: Raw<V1ObjectMeta> }) => timeOf(metadata?.creationTimestamp),
    );
    return times.filter((at) => (at ?? 0) <= sync.endedAt).length;
  });
  return then instanceof Unread ? unknown(then.why) : { then, now, basis: 'created' };
}
