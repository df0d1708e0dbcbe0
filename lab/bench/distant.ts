import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { API_SERVER, labPath } from '../cluster/layout';

export interface DistantServer {
  kubeconfig: string;
  stop(): void;
}

function relay(from: Socket, to: Socket, delayMs: number, notBefore: number): void {
  // Timers of one length fire in order, and those of two may not, so each chunk is taken from a queue.
  const queue: (Buffer | null)[] = [];
  const deliver = (): void => {
    const chunk = queue.shift();
    if (chunk) to.write(chunk);
    else to.end();
  };
  const later = (chunk: Buffer | null): void => {
    queue.push(chunk);
    setTimeout(deliver, delayMs + Math.max(0, notBefore - performance.now()));
  };
  from
    .setNoDelay()
    .on('data', later)
    .on('end', () => later(null));
  from.on('error', () => to.destroy());
}

/** The lab's API server a round trip away, with no limit on bandwidth. A new connection pays one for TCP's handshake. */
export async function startDistantServer(kubeconfig: string, roundTripMs: number): Promise<DistantServer> {
  const { hostname, port } = new URL(API_SERVER);
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ host: hostname, port: Number(port), allowHalfOpen: true });
    relay(near, far, roundTripMs / 2, performance.now() + roundTripMs);
    relay(far, near, roundTripMs / 2, 0);
  });
  await once(server.listen(0, hostname), 'listening');
  const address = `https://${hostname}:${(server.address() as AddressInfo).port}`;
  const path = labPath('distant.kubeconfig');
  writeFileSync(path, readFileSync(kubeconfig, 'utf8').replace(API_SERVER, address), { mode: 0o600 });
  return { kubeconfig: path, stop: () => void server.close() };
}
