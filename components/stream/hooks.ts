import { useEffect, useSyncExternalStore } from 'react';
import type { ControllerKey } from '../../lib/observations/key';
import { basePath } from '../shared/base-path';
import { momentInUrl } from '../shared/url';
import { controllerTime } from './clock';
import type { ConnectionHandlers } from './connection';
import type { OpenController } from './state';
import { createStreamStore, initialView, type StreamView } from './store';

const store = createStreamStore(momentInUrl);

/** Holds the page's one connection until `signal` aborts. Nothing of one viewer's is left for the next. */
export function connect(signal: AbortSignal, onLost: ConnectionHandlers['onLost']): void {
  store.start(`${location.origin.replace(/^http/, 'ws')}${basePath}/api/stream`, signal, onLost);
}

/** Renders again only when the selected value changes, so `select` must not build an object. */
export function useStream<Value>(select: (view: StreamView) => Value): Value {
  return useSyncExternalStore(
    store.subscribe,
    () => select(store.read()),
    () => select(initialView),
  );
}

/** The server's time; refreshes about once a second, and stops for stale data and for a workload that is gone. */
export function useNow(): number {
  return useStream(controllerTime);
}

/** Asks the server for one controller's detail and log while the caller is mounted. */
export function useOpenController(key: ControllerKey, attempt: string | null): OpenController | null {
  useEffect(() => store.open(key, attempt), [key, attempt]);
  useEffect(() => store.close, []);
  return useStream((view) => (view.open?.key === key ? view.open : null));
}

/** Moves this page, and no other, through a recording or the history. */
export const steer = store.steer;

/** For an event handler, which needs the view once and no renders. */
export const readStream = store.read;
