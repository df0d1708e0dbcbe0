import { allRights, type Access, type Rights } from '../../lib/view/rights';
import { expiringCache, remembered } from '../system/cache';
import { digestOf, type Identity } from './identity';
import { reviewLimit } from './review-limit';
import { NAMESPACES_AT_ONCE, REMEMBERED, REVIEWS, TRUST_MS } from './limits';
import type { Permission, Reviews } from './reviews';

/** With no namespace, they ask about all of them. */
const listPods = (namespace?: string): Permission => ({
  resourceAttributes: { verb: 'list', resource: 'pods', namespace },
});
const readLogs = (namespace?: string): Permission => ({
  resourceAttributes: { verb: 'get', resource: 'pods', subresource: 'log', namespace },
});

/** Asks the cluster's own authorizer what someone may see. */
export class Authorizer {
  private readonly answers = expiringCache<Promise<boolean>>(TRUST_MS.right, REMEMBERED.rights);
  private readonly limited = reviewLimit(REVIEWS.rights);

  constructor(private readonly reviews: Reviews) {}

  mayGetMetrics(identity: Identity): Promise<boolean> {
    return this.askerFor(identity)({ nonResourceAttributes: { verb: 'get', path: '/metrics' } });
  }

  async rightsOf(identity: Identity, namespaces: string[]): Promise<Rights> {
    const may = this.askerFor(identity);
    const everywhere = (await may(listPods())) ? 'pods' : 'nothing';
    if (everywhere === 'pods' && (await may(readLogs()))) return allRights;

    const granted = new Map<string, Access>();
    const unasked = [...new Set(namespaces)];
    const askInTurn = async (): Promise<void> => {
      for (let namespace; (namespace = unasked.pop()) !== undefined;) {
        if (everywhere === 'nothing' && !(await may(listPods(namespace)))) continue;
        const access = (await may(readLogs(namespace))) ? 'logs' : 'pods';
        if (access !== everywhere) granted.set(namespace, access);
      }
    };
    await Promise.all(Array.from({ length: NAMESPACES_AT_ONCE }, askInTurn));
    return { everywhere, namespaces: granted };
  }

  private askerFor(identity: Identity): (permission: Permission) => Promise<boolean> {
    const who = digestOf(identity);
    return (permission) =>
      remembered(this.answers, who + JSON.stringify(permission), () =>
        this.limited(() => this.reviews.may(identity, permission)),
      );
  }
}
