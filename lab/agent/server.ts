import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { WebSocketServer } from 'ws';
import { BRIDGE_ADDRESS, KUBELET_PORT, tlsOf } from '../cluster/layout';
import type { PodRunner } from './pod-runner';
import { serveLogs } from './serve-logs';
import { PORT_FORWARD_PROTOCOL, servePortForward } from './serve-port-forward';

type FindPod = (namespace: string, name: string) => PodRunner | undefined;

interface Route {
  endpoint: string;
  pod: PodRunner | undefined;
  container: string;
  query: URLSearchParams;
}

const NOT_SERVED =
  "The lab's node agent serves only logs, and port-forward over WebSocket (v4.channel.k8s.io).";

/** The part of the kubelet's API that whyz reaches through the API server. All nodes share it. */
export async function startKubeletServer(findPod: FindPod): Promise<void> {
  const route = ({ url = '/' }: IncomingMessage): Route => {
    const { pathname, searchParams } = new URL(url, 'https://node');
    const [, endpoint = '', namespace = '', name = '', container = ''] = pathname.split('/');
    return { endpoint, pod: findPod(namespace, name), container, query: searchParams };
  };
  const server = createServer({ ...tlsOf('server'), requestCert: true }, (request, response) => {
    const { endpoint, pod, container, query } = route(request);
    if (endpoint !== 'containerLogs') response.writeHead(404).end(NOT_SERVED);
    else if (pod) serveLogs(pod, container, query, response);
    else response.writeHead(404).end('pod does not exist');
  });

  const sockets = new WebSocketServer({ noServer: true, handleProtocols: () => PORT_FORWARD_PROTOCOL });
  server.on('upgrade', (request, socket, head) => {
    const { endpoint, pod, query } = route(request);
    const speaksOurs = request.headers['sec-websocket-protocol']?.includes(PORT_FORWARD_PROTOCOL);
    if (endpoint !== 'portForward' || !pod || !speaksOurs) {
      socket.on('error', () => socket.destroy());
      socket.end(
        `HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n${pod ? NOT_SERVED : 'pod does not exist'}`,
      );
      return;
    }
    const ports = query.getAll('port').flatMap((list) => list.split(',').map(Number));
    sockets.handleUpgrade(request, socket, head, (client) => servePortForward(pod.context, ports, client));
  });
  await once(server.listen(KUBELET_PORT, BRIDGE_ADDRESS), 'listening');
}
