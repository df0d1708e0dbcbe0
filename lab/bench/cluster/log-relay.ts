import { once } from 'node:events';
import { Agent, createServer, get } from 'node:https';
import { createInterface } from 'node:readline';
import { BRIDGE_ADDRESS, KUBELET_PORT, tlsOf } from '../../cluster/layout';

export const RELAY_PORT = 10251;

/** Where a copied namespace's logs come from, and how each line becomes the copy's. */
export interface Original {
  namespace: string;
  rewrite: (line: string) => string;
}

/** A kubelet's log endpoint for copied pods, which asks the node agent for the original's log. */
export async function startLogRelay(originalOf: (namespace: string) => Original | null): Promise<void> {
  const agent = new Agent({ keepAlive: true, ...tlsOf('admin') });
  const server = createServer({ ...tlsOf('server'), requestCert: true }, ({ url = '' }, response) => {
    const [, endpoint, namespace = '', ...rest] = url.split('/');
    const original = endpoint === 'containerLogs' ? originalOf(namespace) : null;
    if (!original) return void response.writeHead(404).end('pod does not exist');
    const path = ['', endpoint, original.namespace, ...rest].join('/');
    const relayed = get({ host: BRIDGE_ADDRESS, port: KUBELET_PORT, path, agent }, (answer) => {
      response.writeHead(answer.statusCode ?? 502).flushHeaders();
      createInterface(answer)
        .on('line', (line) => response.write(`${original.rewrite(line)}\n`))
        .on('error', () => response.destroy())
        .on('close', () => response.end());
    });
    relayed.on('error', () => response.destroy());
    response.on('close', () => response.writableEnded || relayed.destroy());
  });
  await once(server.listen(RELAY_PORT, BRIDGE_ADDRESS).unref(), 'listening');
}
