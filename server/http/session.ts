import type { IncomingMessage } from 'node:http';
import type { SessionStatus } from '../../lib/view/session';
import { bearerOf, type Gate } from '../auth/gate';
import { Refusal } from '../auth/refusal';
import type { Admission } from './admission';
import { jsonReply, type Reply } from './reply';

export const sessionPath = '/api/session';

/** Says who is signed in. With `--auth kubernetes`, POST signs a browser in and DELETE signs it out. */
export async function sessionReply(
  request: IncomingMessage,
  gate: Gate | undefined,
  admission: Admission,
): Promise<Reply> {
  const reply = (user: string | null, cookie?: string): Reply => ({
    ...jsonReply(200, { auth: gate?.mode ?? 'none', user } satisfies SessionStatus),
    headers: cookie === undefined ? {} : { 'Set-Cookie': cookie },
  });

  if (gate && request.method === 'POST') {
    const { user, cookie } = await gate.signIn(request);
    return reply(user, cookie);
  }
  if (gate && request.method === 'DELETE') return reply(null, await gate.signOut(request));
  try {
    return reply((await admission.admit(request)).user);
  } catch (error) {
    // For a browser, being signed out is an answer and not a failure.
    if (error instanceof Refusal && error.status === 401 && bearerOf(request) === null) return reply(null);
    throw error;
  }
}
