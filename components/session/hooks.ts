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

/** Asks who is signed in until the server says. Returns whom to connect as: null for nobody yet. */
export function useViewer(): string | null {
  const session = useSession();
  const { status, failure } = session;
  useEffect(() => {
    if (status) return;
    const timer = setTimeout(() => void store.refresh(), failure ? retryMs : 0);
    return () => clearTimeout(timer);
  }, [status, failure]);
  return status === null || isSignedOut(session) ? null : (status.user ?? '');
}

/** A browser is not told why a socket was refused, so it asks. */
export function recheckSession(): void {
  if (store.read().status?.auth !== 'none') void store.refresh();
}
