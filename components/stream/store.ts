import type { ControllerKey } from '../../lib/observations/facts';
import { dataTime, staleAge } from './clock';
import { keepConnected, type Send } from './connection';
import { initialState, reduceStream, type StreamAction, type StreamState } from './state';

const tickMs = 1000;

export interface StreamView extends StreamState {
  /** On the server's clock. */
  now: number;
  staleForMs: number | null;
}

export interface StreamStore {
  read: () => StreamView;
  subscribe: (listener: () => void) => () => void;
  /** Connects, and runs the page's one clock, until `signal` aborts. */
  start: (url: string, signal: AbortSignal) => void;
  open: (key: ControllerKey, attempt: string | null) => void;
  close: () => void;
}

export const initialView: StreamView = { ...initialState, now: 0, staleForMs: null };

export function createStreamStore(): StreamStore {
  const listeners = new Set<() => void>();
  let state = initialState;
  let view = initialView;
  let send: Send | null = null;

  function publish(): void {
    const localNow = Date.now();
    view = { ...state, now: dataTime(state, localNow), staleForMs: staleAge(state, localNow) };
    for (const listener of listeners) listener();
  }

  function dispatch(action: StreamAction): void {
    state = reduceStream(state, action);
    publish();
  }

  function requestOpenController(): void {
    if (state.open) send?.({ type: 'open', key: state.open.key, attempt: state.open.attempt });
  }

  return {
    read: () => view,
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    start: (url, signal) => {
      const ticker = setInterval(publish, tickMs);
      signal.addEventListener('abort', () => clearInterval(ticker));
      send = keepConnected(
        url,
        {
          onOpen: requestOpenController,
          onMessage: (message) => dispatch({ type: 'message', message, localAt: Date.now() }),
          onLost: () => dispatch({ type: 'lost' }),
        },
        signal,
      );
    },
    open: (key, attempt) => {
      dispatch({ type: 'open', key, attempt });
      requestOpenController();
    },
    close: () => {
      dispatch({ type: 'close' });
      send?.({ type: 'close' });
    },
  };
}
