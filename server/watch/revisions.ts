import { createHmac, randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { summarizeRevision, type OwnedRevision, type RawRevision } from '../../lib/kube/revision';
import type { RevisionFact } from '../../lib/observations/rollout';
import { onAbort } from '../system/deadline';
import type { Context } from '../collect/context';
import type { Controller } from '../collect/controller';
import { MAX_REVISIONS } from '../collect/limits';
import { watchResource } from './watch';

export interface RevisionQuery {
  resource: 'replicasets' | 'controllerrevisions';
  namespace: string;
  labelSelector?: string;
}

/** It never leaves the process. Digests need only agree within one observation. */
const DIGEST_KEY = randomBytes(32);

function digest(text: string): string {
  return createHmac('sha256', DIGEST_KEY).update(text).digest('hex').slice(0, 12);
}

/** One watch on ReplicaSets or ControllerRevisions, which several workloads can share. */
export class RevisionWatch {
  private readonly revisions = new Map<string, OwnedRevision>();
  private readonly owners = new Map<string, Controller>();
  private settled = false;

  constructor(
    private readonly context: Context,
    query: RevisionQuery,
    signal: AbortSignal,
  ) {
    watchResource<RawRevision>(context, {
      ...query,
      fromCache: query.labelSelector !== undefined,
      awaitedAs: 'list',
      signal,
      onUpsert: (object) => this.set(object.metadata?.uid ?? '', summarizeRevision(object, digest)),
      onDelete: ({ uid }) => this.set(uid, null),
      onSettled: () => {
        this.settled = true;
        for (const uid of this.owners.keys()) this.send(uid);
      },
    });
  }

  addOwner(controller: Controller): void {
    const { uid } = controller.workload.fact;
    this.owners.set(uid, controller);
    onAbort(controller.signal, () => this.owners.delete(uid));
    this.send(uid);
  }

  private set(uid: string, revision: OwnedRevision | null): void {
    const previous = this.revisions.get(uid) ?? null;
    if (isDeepStrictEqual(previous, revision)) return;
    if (revision) this.revisions.set(uid, revision);
    else this.revisions.delete(uid);
    for (const owner of new Set([previous?.ownerUid, revision?.ownerUid])) if (owner) this.send(owner);
  }

  private send(ownerUid: string): void {
    const controller = this.owners.get(ownerUid);
    // Half a list would name the wrong revision as the newest.
    if (!controller || !this.settled) return;
    const revisions = [...this.revisions.values()]
      .flatMap((revision): RevisionFact[] => (revision.ownerUid === ownerUid ? [revision.fact] : []))
      .sort((a, b) => b.number - a.number)
      .slice(0, MAX_REVISIONS);
    this.context.report({ type: 'revisions', controller: controller.key, revisions });
  }
}
