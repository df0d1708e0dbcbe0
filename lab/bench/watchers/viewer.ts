import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { ControllerKey } from '../../../lib/observations/key';
import type { ClientMessage, ServerMessage } from '../../../lib/stream/messages';

export interface CountingViewer {
  /** Of the messages so far. It throws if the socket has closed. */
  bytes(): number;
  close(): void;
}

interface Wishes {
  open?: ControllerKey;
  patches: boolean;
  onMessage?: (message: ServerMessage) => void;
}

/** A client of the stream that reads everything and draws nothing. Resolves after its snapshot. */
export async function joinStream(
  whyzUrl: string,
  { open, patches, onMessage }: Wishes,
): Promise<CountingViewer> {
  const socket = new WebSocket(`${whyzUrl}/api/stream`);
  let bytes = 0;
  socket.on('message', (data: Buffer) => {
    bytes += data.length;
    onMessage?.(JSON.parse(data.toString()) as ServerMessage);
  });
  await once(socket, 'message');
  const send = (message: ClientMessage): void => socket.send(JSON.stringify(message));
  if (patches) send({ type: 'accept-patches' });
  if (open) send({ type: 'open', key: open, attempt: null });
  return {
    bytes(): number {
      if (socket.readyState !== WebSocket.OPEN) throw new Error('whyz closed the socket of a viewer.');
      return bytes;
    },
    close: () => socket.close(),
  };
}
