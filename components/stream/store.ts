import type { ControllerKey } from '../../lib/observations/key';
import type { PlaybackRequest } from '../../lib/stream/messages';
import { createStore, type Store } from '../shared/store';
import { dataTime, staleAge } from './clock';
import { keepConnected, type ConnectionHandlers, type Send } from './connection';
import { restful } from './restful';
import { initialState, reduceStream, type StreamAction, type StreamState } from './state';
import { Steering } from './steering';

const tickMs = 1000;

export interface StreamView extends StreamState {
  /** On the server's clock. */
  now: number;
  staleForMs: number | null;
  /** The moment or speed that was asked for, and is not answered yet. */
  wanted: PlaybackRequest;
}

export interface StreamStore extends Store<StreamView> {
  /** Connects, and runs the page's one clock, until `signal` aborts. Then it forgets what it heard. */
  start: (url: string, signal: AbortSignal, onLost?: ConnectionHandlers['onLost']) => void;
  open: (key: ControllerKey, attempt: string | null) => void;
  close: () => void;
  steer: (request: PlaybackRequest) => void;
}

export const initialView: StreamView = { ...initialState, now: 0, staleForMs: null, wanted: {} };

/** `firstMoment` says where to open, paused. Null is the present, or a recording's own opening. */
export function createStreamStore(firstMoment: () => number | null): StreamStore {
  const view = createStore(initialView);
  let state = initialState;
  let send: Send | null = null;
  const steering = new Steering((message) => send?.(message), firstMoment);

  function publish(): void {
    const localNow = Date.now();
    view.publish({
      ...state,
      now: dataTime(state, localNow),
      staleForMs: staleAge(state, localNow),
      wanted: steering.wanted,
    });
  }

  const publishWhenRested = restful(publish);

  function dispatch(action: StreamAction): void {
    state = reduceStream(state, action);
    publish();
  }

  function requestOpenController(): void {
    if (state.open) send?.({ type: 'open', key: state.open.key, attempt: state.open.attempt });
  }

  return {
    read: view.read,
    subscribe: view.subscribe,
    start: (url, signal, onLost) => {
      const ticker = setInterval(publish, tickMs);
      signal.addEventListener('abort', () => {
        clearInterval(ticker);
        dispatch({ type: 'forget' });
      });
      send = keepConnected(
        url,
        {
          onOpen: () => {
            steering.opened();
            send?.({ type: 'accept-patches' });
            requestOpenController();
          },
          onMessage: (message) => {
            if (!steering.admits(message, state)) return;
            state = reduceStream(state, { type: 'message', message, localAt: Date.now() });
            publishWhenRested();
          },
          onLost: (refusal) => {
            onLost?.(refusal);
            dispatch({ type: 'lost' });
          },
        },
        signal,
      );
    },
    open: (key, attempt) => {
      dispatch({ type: 'open', key, attempt });
      requestOpenController();
    },
    steer: (request) => {
      steering.request(request);
      publish();
    },
    close: () => {
      dispatch({ type: 'close' });
      send?.({ type: 'close' });
    },
  };
}
