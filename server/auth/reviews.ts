import * as z from 'zod';
import type { ClusterConnection } from '../cluster/connection';
import { ApiError } from '../cluster/errors';
import { startDeadline } from '../system/deadline';
import { sendPost } from '../cluster/post';
import { reasonOf } from '../system/errors';
import type { Identity } from './identity';
import { REVIEW_TIMEOUT_MS } from './limits';
import { cannotCheck, mayNotCheck } from './refusal';

export type Permission =
  | { resourceAttributes: { verb: string; resource: string; subresource?: string; namespace?: string } }
  | { nonResourceAttributes: { verb: string; path: string } };

/** Both reject with a 503 `Refusal` when the API server gives no answer. */
export interface Reviews {
  /** Null for a token that the API server does not accept. */
  whoIs(token: string): Promise<Identity | null>;
  may(identity: Identity, permission: Permission): Promise<boolean>;
}

type Kind = 'TokenReview' | 'SubjectAccessReview';

const tokenStatus = z.object({
  authenticated: z.boolean().optional(),
  user: z
    .object({
      username: z.string().optional(),
      uid: z.string().optional(),
      groups: z.array(z.string()).optional(),
      extra: z.record(z.string(), z.array(z.string())).optional(),
    })
    .optional(),
});
const accessStatus = z.object({ allowed: z.boolean() });

export function createReviews(
  connection: ClusterConnection,
  signal: AbortSignal,
  warn: (message: string) => void,
): Reviews {
  async function review<Status>(kind: Kind, spec: object, status: z.ZodType<Status>): Promise<Status> {
    const late = (): Error => new Error(`no answer within ${REVIEW_TIMEOUT_MS / 1000} s`);
    const deadline = startDeadline(signal, REVIEW_TIMEOUT_MS, late);
    try {
      const body = await sendPost(connection, { kind, spec }, deadline.signal);
      const answer = z.object({ status }).safeParse(body);
      // The answer repeats the token, so no part of it is quoted.
      if (!answer.success) throw new Error('the answer is not a review');
      return answer.data.status;
    } catch (error) {
      if (!signal.aborted) warn(`Viewers are refused, because a ${kind} failed: ${reasonOf(error)}`);
      const isRefused = error instanceof ApiError && ['forbidden', 'unauthorized'].includes(error.kind);
      throw isRefused ? mayNotCheck() : cannotCheck();
    } finally {
      deadline.release();
    }
  }

  return {
    async whoIs(token) {
      const { authenticated, user } = await review('TokenReview', { token }, tokenStatus);
      if (!authenticated || !user?.username) return null;
      return { user: user.username, uid: user.uid, groups: user.groups ?? [], extra: user.extra };
    },
    async may(identity, permission) {
      return (await review('SubjectAccessReview', { ...identity, ...permission }, accessStatus)).allowed;
    },
  };
}
