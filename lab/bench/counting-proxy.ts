import { once } from 'node:events';
import { createServer } from 'node:http';
import { Agent, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { writeKubeconfig } from '../cluster/credentials';
import { API_SERVER, labPath, tlsOf } from '../cluster/layout';

export interface CountedRequest {
  at: number;
  url: URL;
  open: boolean;
}

export interface CountingProxy {
  kubeconfig: string;
  requests: CountedRequest[];
  stop(): void;
}

/** Stands before the lab's API server, so that the count of a client's requests is not the client's own. */
export async function startCountingProxy(): Promise<CountingProxy> {
  const agent = new Agent({ keepAlive: true, ...tlsOf('admin') });
  const requests: CountedRequest[] = [];
  const count = (path = '/'): CountedRequest => {
    const counted = { at: Date.now(), url: new URL(API_SERVER + path), open: true };
    requests.push(counted);
    return counted;
  };

  const server = createServer((incoming, outgoing) => {
    const counted = count(incoming.url);
    const upstream = request(counted.url, { agent, headers: incoming.headers, servername: '' }, (answer) => {
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      pipeline(answer, outgoing, () => undefined);
    });
    upstream.on('error', () => outgoing.destroy()).end();
    outgoing.on('close', () => {
      counted.open = false;
      if (!outgoing.writableFinished) upstream.destroy();
    });
  });
  // The lab's controllers listen on their pod's address, so a port-forward is counted but not needed.
  server.on('upgrade', (incoming, socket) => {
    count(incoming.url).open = false;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const kubeconfig = labPath('counted.kubeconfig');
  writeKubeconfig(kubeconfig, {}, { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
  return {
    kubeconfig,
    requests,
    stop(): void {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
}
