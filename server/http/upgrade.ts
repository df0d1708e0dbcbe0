import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { PROXIED_SOCKET_MS } from '../auth/limits';
import { Refusal } from '../auth/refusal';
import type { Ticket } from '../stream/recheck';
import { guard } from './guards';
import { pathOf, streamPath, type Site } from './routes';
import type { Slots } from './slots';

/** Admits a request for the stream, or throws a `Refusal`. Null when the client has left meanwhile. */
export async function ticketFor(
  request: IncomingMessage,
  socket: Duplex,
  { basePath, exposure, gate, admission }: Site,
  sockets: Slots,
): Promise<Ticket | null> {
  guard(request, exposure);
  await admission.count(request);
  if (pathOf(request, basePath) !== streamPath) throw new Refusal(404, 'There is no WebSocket here.');
  const { user, feed } = await admission.admit(request);
  if (socket.destroyed) return null;
  socket.once('close', sockets.take(user));
  return {
    feed,
    recheck: gate && (async () => (await admission.admit(request)).feed),
    lifeMs: gate?.mode === 'proxy' ? PROXIED_SOCKET_MS : undefined,
  };
}
