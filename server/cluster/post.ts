import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { unlessAborted } from '../system/deadline';
import { jsonIn } from '../../lib/parse/json';
import type { ClusterConnection } from './connection';
import { codeOf } from '../system/errors';
import { readFailure, readUpTo, responseTo } from './http';

const MAX_ANSWER_BYTES = 2 ** 20;

export interface OwnAccount {
  namespace: string;
  name: string;
}

/** All that whyz can POST. The API server stores none of them. */
export type Post =
  | { kind: 'TokenReview' | 'SubjectAccessReview'; spec: object }
  | { kind: 'TokenRequest'; spec: object; account: OwnAccount };

function addressOf(post: Post): { apiVersion: string; path: string } {
  const apiVersion = `${post.kind === 'SubjectAccessReview' ? 'authorization' : 'authentication'}.k8s.io/v1`;
  if (post.kind !== 'TokenRequest')
    return { apiVersion, path: `/apis/${apiVersion}/${post.kind.toLowerCase()}s` };
  const [namespace, name] = [post.account.namespace, post.account.name].map(encodeURIComponent);
  return { apiVersion, path: `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token` };
}

/** The answer, or undefined if it is not JSON. Rejects with an `ApiError` when the API server refuses it. */
export async function sendPost(
  connection: ClusterConnection,
  post: Post,
  signal: AbortSignal,
): Promise<unknown> {
  const { kind, spec } = post;
  const { apiVersion, path } = addressOf(post);
  const url = connection.server + path;
  const send = url.startsWith('https:') ? httpsRequest : httpRequest;
  for (let renewed = false; ;) {
    signal.throwIfAborted();
    const access = await unlessAborted(connection.access(), signal);
    const headers = { ...access.headers, accept: 'application/json', 'content-type': 'application/json' };
    const request = send(url, { method: 'POST', agent: access.agent, headers });
    request.write(JSON.stringify({ apiVersion, kind, spec }));
    const response = await responseTo(request, signal).catch((error: unknown) => {
      // The server may close an idle connection just as we use it.
      if (request.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(codeOf(error))) return null;
      throw error;
    });
    if (!response) continue;
    if (response.statusCode === 200 || response.statusCode === 201)
      return jsonIn((await readUpTo(response, MAX_ANSWER_BYTES)).text);
    const failure = await readFailure(connection, response);
    if (failure.kind !== 'unauthorized' || renewed || !access.reject()) throw failure;
    renewed = true;
  }
}
