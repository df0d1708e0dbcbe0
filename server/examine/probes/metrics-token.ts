import { readFile } from 'node:fs/promises';
import type { WatchedPod } from '../../../lib/kube/pod';
import { serviceAccountUser } from '../../../lib/kube/rbac';
import { expiringCache, remembered, shared } from '../../system/cache';
import type { OwnAccount } from '../../cluster/post';
import type { ReviewSubject, TokenApi } from '../../cluster/token-api';
import { METRICS_TOKEN } from '../../collect/limits';
import { ApiError } from '../../cluster/errors';

export type TokenSource = { account: OwnAccount; mayBeMissing?: true } | { file: string };

/** Tried outside a cluster. It has a namespace of its own, because whoever may run a pod beside an account can have its token. */
export const USUAL_ACCOUNT: OwnAccount = { namespace: 'whyz-metrics', name: 'whyz-metrics' };

/** The usual account has not been made, or is not this user's to use. */
export class NoAccount extends Error {}

/** The only credential that is ever sent to a pod. */
export class MetricsToken {
  private readonly reviewers = expiringCache<Promise<boolean>>(
    METRICS_TOKEN.trustMs,
    METRICS_TOKEN.maxAccounts,
  );
  private readonly issued = expiringCache<Promise<string>>(METRICS_TOKEN.renewMs, 1);

  private readonly found = expiringCache<Promise<void>>(METRICS_TOKEN.missingMs, 1);

  constructor(
    readonly source: TokenSource,
    private readonly api: TokenApi,
  ) {}

  /** Null for a pod that may not create TokenReviews: it could not check a token, only keep it. */
  async for(pod: WatchedPod): Promise<string | null> {
    if ('mayBeMissing' in this.source) await shared(this.found, '', () => this.findAccount());
    const subject = subjectOf(pod);
    const mayReview = await remembered(this.reviewers, subject.user, () =>
      this.api.may(subject, { verb: 'create', group: 'authentication.k8s.io', resource: 'tokenreviews' }),
    );
    return mayReview ? this.current() : null;
  }

  private async findAccount(): Promise<void> {
    await this.current().catch((error: unknown) => {
      throw error instanceof ApiError && ['not-found', 'forbidden'].includes(error.kind)
        ? new NoAccount()
        : error;
    });
  }

  private async current(): Promise<string> {
    const { source } = this;
    if ('account' in source)
      return remembered(this.issued, '', () => this.api.issue(source.account, METRICS_TOKEN.lifeSeconds));
    // Read each time, since tokens are rotated in place.
    const token = (await readFile(source.file, 'utf8')).trim();
    if (!/^[!-~]+$/.test(token)) throw new Error('Its file does not hold a token.');
    return token;
  }
}

/** A static pod has no service account, and whoever writes one has its node's credentials. */
export function subjectOf({ fact, staticUid }: WatchedPod): ReviewSubject {
  const { namespace, serviceAccount, node } = fact;
  if (staticUid !== null)
    return { user: `system:node:${node}`, groups: ['system:nodes', 'system:authenticated'] };
  return {
    user: serviceAccountUser(namespace, serviceAccount),
    groups: ['system:serviceaccounts', `system:serviceaccounts:${namespace}`, 'system:authenticated'],
  };
}
