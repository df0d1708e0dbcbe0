import { serviceAccountUser } from '../../lib/kube/rbac';
import type { AnswerOf } from '../../lib/observations/questions';
import { acceptAs } from '../cluster/list';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { ANSWERS } from '../collect/limits';
import { childScope } from '../collect/scope';
import type { Answerer } from './answerer';
import { getJson, whyUnavailable } from './api';
import { expiringCache, shared } from '../system/cache';
import { Catalog, groupPath } from './catalog';
import type { Permissions } from './permission';
import type { ApiResource } from '../../lib/kube/served';

type Count = Pick<AnswerOf<'object-count'>, 'count' | 'unavailable'>;

export interface CountPage {
  metadata?: { continue?: string; remainingItemCount?: number };
  items?: unknown[] | null;
}

const { refreshMs, urgentMs } = ANSWERS.objectCount;

/** Counts the objects of a kind across the cluster, at the cost of one object's metadata. */
export class ObjectCounts {
  private readonly catalog: Catalog;
  private readonly counts = expiringCache<Promise<Count>>(refreshMs, 1000);

  constructor(
    private readonly context: Context,
    private readonly permissions: Permissions,
    private readonly signal: AbortSignal,
  ) {
    this.catalog = new Catalog(context, signal);
  }

  /** With `isUrgent`, its first answer is no older than a few seconds. */
  answerer(source: string, controller: Controller, isUrgent: boolean = false): Answerer {
    let maxAgeMs = isUrgent ? urgentMs : refreshMs;
    return async () => {
      const count = await this.catalog
        .find(source)
        .then(async (kinds) => ({
          ...(await this.count(source, kinds, controller, maxAgeMs)),
          served: kinds.length > 0,
        }))
        .catch((error: unknown) => unavailable(whyUnavailable(error, 'read API discovery')));
      maxAgeMs = refreshMs;
      return { answer: { type: 'object-count', source, ...count }, againMs: refreshMs };
    };
  }

  private async count(
    source: string,
    served: ApiResource[],
    controller: Controller,
    maxAgeMs: number,
  ): Promise<Count> {
    if (served.length === 0) return unavailable(`The API server serves no kind named ${source}.`);
    const [target, rival] = served.length > 1 ? await this.watchedBy(controller, served) : served;
    if (!target || rival) {
      return unavailable(`${source} is ambiguous: it could be ${served.map(fullName).join(' or ')}.`);
    }
    // Even a secret's metadata can hold its values, in the annotation that kubectl apply leaves.
    if (fullName(target) === 'secrets') return unavailable('whyz never lists Secrets.');
    if (refreshMs - this.counts.getRemainingTTL(fullName(target)) > maxAgeMs)
      this.counts.delete(fullName(target));
    return shared(this.counts, fullName(target), () => this.list(target));
  }

  private async watchedBy({ workload, signal }: Controller, served: ApiResource[]): Promise<ApiResource[]> {
    if (workload.serviceAccount === null) return [];
    const { namespace } = workload.fact;
    const user = serviceAccountUser(namespace, workload.serviceAccount);
    const scope = childScope(signal);
    const judge = this.permissions.judge(namespace, scope.signal);
    const verdicts = await Promise.all(
      served.map(({ group, resource }) => judge({ user, verb: 'watch', group, resource, namespace })),
    );
    scope.abort();
    return served.filter((_, index) => verdicts[index]?.allowed);
  }

  private async list(target: ApiResource): Promise<Count> {
    try {
      const page = await getJson<CountPage>(this.context, {
        path: `${groupPath(target)}/${encodeURIComponent(target.resource)}`,
        query: { limit: '1' },
        accept: acceptAs('PartialObjectMetadataList'),
        signal: this.signal,
      });
      const count = countIn(page);
      return count === null
        ? unavailable(`The API server gives no count of ${fullName(target)}.`)
        : { count, unavailable: null };
    } catch (error) {
      return unavailable(whyUnavailable(error, `list ${fullName(target)} across the cluster`));
    }
  }
}

/** From the first page of a list. */
export function countIn({ metadata, items }: CountPage): number | null {
  const remaining = metadata?.continue ? metadata.remainingItemCount : 0;
  return remaining === undefined ? null : (items?.length ?? 0) + remaining;
}

function unavailable(why: string): Count {
  return { count: null, unavailable: why };
}

function fullName({ group, resource }: ApiResource): string {
  return group === '' ? resource : `${resource}.${group}`;
}
