import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import type { Duplex } from 'node:stream';
import { listen } from './servers';

export interface TestProxy {
  /** `HOST:PORT` */
  address: string;
  /** What each tunnel asked for. All lead to the one upstream, whatever they ask. */
  targets: string[];
}

interface Upstream {
  host: string;
  port: number;
}

function splice(socket: Duplex, upstream: Upstream): void {
  const far = connect(upstream).on('error', () => socket.destroy());
  socket.on('close', () => far.destroy());
  socket.pipe(far).pipe(socket);
}

/** `login` is `USER:PASSWORD`. */
export async function startConnectProxy(upstream: Upstream, login?: string): Promise<TestProxy> {
  const targets: string[] = [];
  const server = createHttpServer().on('connect', (request, socket) => {
    if (login && request.headers['proxy-authorization'] !== `Basic ${btoa(login)}`)
      return void socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    targets.push(request.url ?? '');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    splice(socket, upstream);
  });
  return { address: `127.0.0.1:${(await listen(server)).port}`, targets };
}

/** SOCKS 5 with no login. */
export async function startSocksProxy(upstream: Upstream): Promise<TestProxy> {
  const targets: string[] = [];
  async function serve(socket: Duplex): Promise<void> {
    await once(socket, 'data');
    socket.write(Buffer.of(5, 0));
    const [request] = (await once(socket, 'data')) as [Buffer];
    const isName = request[3] === 3;
    const host = isName ? request.subarray(5, -2).toString() : request.subarray(4, -2).join('.');
    targets.push(`${host}:${request.readUInt16BE(request.length - 2)}`);
    socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    splice(socket, upstream);
  }
  const server = createServer((socket) => void serve(socket).catch(() => socket.destroy()));
  return { address: `127.0.0.1:${(await listen(server)).port}`, targets };
}
