import { once } from 'node:events';
import { createServer } from 'node:http';
import { Agent, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { writeKubeconfig } from '../cluster/credentials';
import { API_SERVER, labPath, tlsOf } from '../cluster/layout';

export interface Exchange {
  method: string;
  path: string;
  /** As much of the answer's body as has come, a byte to a character. */
  answer: string;
}

export interface RecordingProxy {
  kubeconfig: string;
  exchanges: Exchange[];
  stop(): void;
}

/** Stands before the lab's API server as its administrator, and keeps all that a client asks and is told. */
export async function startRecordingProxy(): Promise<RecordingProxy> {
  const agent = new Agent({ keepAlive: true, ...tlsOf('admin') });
  const exchanges: Exchange[] = [];
  const server = createServer((incoming, outgoing) => {
    const { method = 'GET', url: path = '/' } = incoming;
    const exchange = { method, path, answer: '' };
    exchanges.push(exchange);
    // A compressed answer could not be searched.
    const headers = { ...incoming.headers, 'accept-encoding': 'identity' };
    const upstream = request(API_SERVER + path, { agent, method, headers, servername: '' }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on('data', (chunk: Buffer) => (exchange.answer += chunk.toString('latin1')));
      pipeline(answer, outgoing, () => undefined);
    });
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
    outgoing.on('close', () => outgoing.writableFinished || upstream.destroy());
  });
  // The lab's controllers listen on their pod's address, so no port-forward is needed.
  server.on('upgrade', (_, socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address() as AddressInfo;
  const kubeconfig = labPath(`recorded-${port}.kubeconfig`);
  writeKubeconfig(kubeconfig, {}, { server: `http://127.0.0.1:${port}` });
  return {
    kubeconfig,
    exchanges,
    stop(): void {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}
