import type { SessionStatus } from '../../lib/view/session';
import { createStore, type Store } from '../shared/store';

export interface SessionView {
  /** Null until the server has said. */
  status: SessionStatus | null;
  /** Set while whyz gives no status: with its reason, or without one when it does not answer at all. */
  failure: { reason: string | null } | null;
  /** Someone was signed in, and did not sign out. */
  ended: boolean;
}

export interface SessionStore extends Store<SessionView> {
  refresh: () => Promise<void>;
  /** What the stream has just shown, which is newer than any answer that is on its way. */
  note: (failure: SessionView['failure']) => void;
  /** Both resolve with why they failed, or with null. */
  signIn: (token: string) => Promise<string | null>;
  signOut: () => Promise<string | null>;
}

export const unknownSession: SessionView = { status: null, failure: null, ended: false };
/** Longer than the server waits for the API server. */
const timeoutMs = 20_000;

type Answer = { status: SessionStatus } | { reason: string | null; turnedAway: boolean };

async function ask(url: string, method: string, headers: Record<string, string> = {}): Promise<Answer> {
  try {
    const response = await fetch(url, {
      method,
      headers: { Accept: 'application/json', ...headers },
      // A sign-in proxy redirects to its provider once its own session has ended.
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    if (response.ok) return { status: (await response.json()) as SessionStatus };
    const body = (await response.json().catch(() => null)) as { error?: unknown } | null;
    return {
      reason: typeof body?.error === 'string' ? body.error : null,
      turnedAway: response.type === 'opaqueredirect' || [401, 403].includes(response.status),
    };
  } catch {
    return { reason: null, turnedAway: false };
  }
}

export function createSessionStore(url: string): SessionStore {
  const { read, subscribe, publish } = createStore(unknownSession);
  /** An answer that was asked for before a sign-in or sign-out must not undo it. */
  let changes = 0;
  /** Nor may a slow answer undo a later one. */
  const questions = { asked: 0, answered: 0 };

  function learn(status: SessionStatus): void {
    const ended = status.user === null && (read().ended || read().status?.user != null);
    publish({ status, failure: null, ended });
  }

  async function change(method: string, headers?: Record<string, string>): Promise<string | null> {
    const answer = await ask(url, method, headers);
    if (!('status' in answer)) return answer.reason ?? 'The whyz server is not answering.';
    changes++;
    publish({ status: answer.status, failure: null, ended: false });
    return null;
  }

  return {
    read,
    subscribe,
    refresh: async () => {
      const [before, question] = [changes, ++questions.asked];
      const answer = await ask(url, 'GET');
      if (changes !== before || question < questions.answered) return;
      questions.answered = question;
      if ('status' in answer) learn(answer.status);
      else if (answer.turnedAway && read().status?.auth === 'proxy') learn({ auth: 'proxy', user: null });
      else publish({ ...read(), failure: { reason: answer.reason } });
    },
    note: (failure) => {
      questions.answered = ++questions.asked;
      publish({ ...read(), failure });
    },
    signIn: async (pasted) => {
      // A terminal may have wrapped it.
      const token = pasted.replace(/^\s*Bearer\s/i, '').replace(/\s/g, '');
      if (!/^[!-~]+$/.test(token)) return 'That is not a token. Paste only the token itself.';
      return change('POST', { Authorization: `Bearer ${token}` });
    },
    signOut: () => change('DELETE'),
  };
}
