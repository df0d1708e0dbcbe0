import { useEffect, useSyncExternalStore } from 'react';
import { basePath } from '../shared/base-path';
import { createSessionStore, unknownSession, type SessionView } from './store';

const store = createSessionStore(`${basePath}/api/session`);
const retryMs = 3000;

export const { signIn, signOut } = store;

export function useSession(): SessionView {
  return useSyncExternalStore(store.subscribe, store.read, () => unknownSession);
}

export function isSignedOut({ status }: SessionView): boolean {
  return status !== null && status.auth !== 'none' && status.user === null;
}

/** Asks who is signed in until the server says, and connects as each viewer until the next. */
export function followViewer(connect: (signal: AbortSignal) => void): void {
  let viewer: string | null = null;
  let connection: AbortController | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  store.subscribe(() => {
    const session = store.read();
    const { status } = session;
    clearTimeout(retry);
    if (status === null) retry = setTimeout(() => void store.refresh(), retryMs);
    const next = status === null || isSignedOut(session) ? null : (status.user ?? '');
    if (next === viewer) return;
    viewer = next;
    connection?.abort();
    connection = new AbortController();
    if (viewer !== null) connect(connection.signal);
  });
  void store.refresh();
}

/** A browser is not told why a socket was refused, so it asks. */
export function recheckSession(refusal: string | null): void {
  if (refusal !== null) store.note({ reason: refusal });
  void store.refresh();
}

/** The reason for one outage must not be given for the next. */
export function useFailureEnded(isConnected: boolean): void {
  useEffect(() => {
    if (isConnected) store.note(null);
  }, [isConnected]);
}

/** Why there is no stream. It blames whyz only once whyz has failed to answer. */
export function describeLoss({ failure }: SessionView): string {
  if (!failure) return 'This page has lost its connection to whyz.';
  return failure.reason ?? 'The whyz server is not answering.';
}
