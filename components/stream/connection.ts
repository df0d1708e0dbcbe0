import { closeCodes, heartbeatMs, type ClientMessage, type ServerMessage } from '../../lib/stream/messages';

/** Two heartbeats may go missing before the socket is given up. */
export const silenceLimitMs = heartbeatMs * 2.5;
const wakeCheckMs = 250;

export interface ConnectionHandlers {
  onOpen: () => void;
  onMessage: (message: ServerMessage) => void;
  /** With whyz's reason, if it was whyz that turned the socket away. */
  onLost: (refusal: string | null) => void;
}

/** Drops the message while there is no socket; `onOpen` is the time to say it again. */
export type Send = (message: ClientMessage) => void;

function retryDelay(failures: number): number {
  return Math.min(8000, 500 * 2 ** failures) * (0.75 + Math.random() / 4);
}

/** Keeps a socket to `url` open until `signal` aborts. */
export function keepConnected(url: string, handlers: ConnectionHandlers, signal: AbortSignal): Send {
  let socket: WebSocket | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;
  let heardAt = 0;

  function hangUp(): void {
    clearTimeout(timer);
    if (socket === null) return;
    // A dead socket may take minutes to report that it closed, so nothing waits for that.
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function retry(refusal: string | null = null): void {
    hangUp();
    handlers.onLost(refusal);
    timer = setTimeout(dial, retryDelay(failures++));
  }

  /** Timers stand still while a machine sleeps, so on waking only the date tells how long the silence was. */
  function retryIfOverdue(): boolean {
    const isOverdue = socket !== null && Date.now() - heardAt > silenceLimitMs;
    if (isOverdue) retry();
    return isOverdue;
  }

  function expectMessage(): void {
    heardAt = Date.now();
    clearTimeout(timer);
    timer = setTimeout(retry, silenceLimitMs);
  }

  function dial(): void {
    socket = new WebSocket(url);
    socket.onopen = handlers.onOpen;
    socket.onclose = ({ code, reason }) =>
      code === closeCodes.renew ? dial() : retry(code === closeCodes.tryLater && reason ? reason : null);
    socket.onmessage = (event: MessageEvent<string>) => {
      // What waited in a buffer meanwhile is old, and would pass for the present.
      if (retryIfOverdue()) return;
      const message = JSON.parse(event.data) as ServerMessage;
      failures = 0;
      expectMessage();
      handlers.onMessage(message);
    };
    expectMessage();
  }

  const wakeCheck = setInterval(retryIfOverdue, wakeCheckMs);
  signal.addEventListener('abort', () => {
    clearInterval(wakeCheck);
    hangUp();
  });
  dial();
  return (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
