import { once } from 'node:events';
import { connect, createServer, type ListenOptions, type NetConnectOpts, type Server } from 'node:net';

/** Passes every connection on. With a Unix socket at one end, it carries a port across namespaces. */
export async function startRelay(from: ListenOptions, to: () => NetConnectOpts): Promise<Server> {
  const server = createServer((incoming) => {
    const outgoing = connect(to());
    incoming.on('error', () => outgoing.destroy());
    outgoing.on('error', () => incoming.destroy());
    incoming.pipe(outgoing).pipe(incoming);
  });
  await once(server.listen(from), 'listening');
  return server;
}
