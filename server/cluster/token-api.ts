import * as z from 'zod';
import { startDeadline } from '../system/deadline';
import { PODS_AUDIENCE } from '../system/token-claims';
import type { ClusterConnection } from './connection';
import { ApiError } from './errors';
import { networkError } from './failures';
import { sendPost, type OwnAccount, type Post } from './post';
import type { V1ResourceAttributes } from '@kubernetes/client-node';

export interface ReviewSubject {
  user: string;
  groups: string[];
}

/** What the metrics token and the check of a restart need of the API server. Failures are thrown as `ApiError`. */
export interface TokenApi {
  may(subject: ReviewSubject, resourceAttributes: V1ResourceAttributes): Promise<boolean>;
  /** A token of the account that pods take, and no whyz does. */
  issue(account: OwnAccount, lifeSeconds: number): Promise<string>;
}

const TIMEOUT_MS = 5000;

const review = z.object({ status: z.object({ allowed: z.boolean() }) });
const issued = z.object({
  spec: z.object({ audiences: z.array(z.string()) }),
  status: z.object({ token: z.string() }),
});

export function createTokenApi(connection: ClusterConnection, signal: AbortSignal): TokenApi {
  const who = `The API server at ${connection.address}`;

  async function ask<Answer>(post: Post, schema: z.ZodType<Answer>): Promise<Answer> {
    const late = (): Error => new ApiError('timeout', `${who} did not answer a ${post.kind} in time.`);
    const deadline = startDeadline(signal, TIMEOUT_MS, late);
    try {
      const answer = schema.safeParse(await sendPost(connection, post, deadline.signal));
      // The parser's message could quote a token.
      if (!answer.success) throw new ApiError('server', `${who} sent no ${post.kind}.`);
      return answer.data;
    } catch (error) {
      throw networkError(connection.address, error);
    } finally {
      deadline.release();
    }
  }

  return {
    async may(subject, resourceAttributes) {
      const spec = { ...subject, resourceAttributes };
      return (await ask({ kind: 'SubjectAccessReview', spec }, review)).status.allowed;
    },
    async issue(account, expirationSeconds) {
      const request = (audiences: string[]): Promise<z.infer<typeof issued>> =>
        ask({ kind: 'TokenRequest', account, spec: { audiences, expirationSeconds } }, issued);
      // Pods review a token for the API server's audiences, which it fills in when a request names none.
      const { spec } = await request([]);
      return (await request([...spec.audiences, PODS_AUDIENCE])).status.token;
    },
  };
}
