import { spawn } from 'node:child_process';
import type { WebSocket } from 'ws';
import type { PodContext } from './pod';

export const PORT_FORWARD_PROTOCOL = 'v4.channel.k8s.io';

// Node cannot open a socket in another network namespace; bash can, and starts in a millisecond.
const DIAL_SCRIPT = 'exec 3<>"/dev/tcp/127.0.0.1/$1" || exit 7; cat <&0 >&3 2>&- & exec cat <&3';
const DIAL_FAILED = 7;

/** Answers the kubelet's `/portForward`. Port number i has channel 2i for data and 2i + 1 for errors. */
export function servePortForward(pod: PodContext, ports: number[], socket: WebSocket): void {
  socket.on('error', () => socket.terminate());
  const forwards = ports.map((port, index) => forward(pod, port, 2 * index, socket));
  void Promise.all(forwards).then(() => socket.close());
}

function forward(
  { pausePid, pod }: PodContext,
  port: number,
  channel: number,
  socket: WebSocket,
): Promise<void> {
  const send = (to: number, data: Buffer): void => socket.send(Buffer.concat([Buffer.of(to), data]));
  const refuse = (): void => {
    const cause = `failed to connect to localhost:${port} inside namespace: dial tcp4 127.0.0.1:${port}: connect: connection refused`;
    const message = `error forwarding port ${port} to pod ${pod.metadata.name}_${pod.metadata.namespace}, uid ${pod.metadata.uid}: ${cause}`;
    send(channel + 1, Buffer.from(message));
  };
  const portBytes = Buffer.of(port & 0xff, port >> 8);
  send(channel, portBytes);
  send(channel + 1, portBytes);
  if (pausePid === undefined) return Promise.resolve(refuse());

  const args = ['-t', String(pausePid), '--net', 'bash', '--norc', '-c', DIAL_SCRIPT, 'dial', String(port)];
  const relay = spawn('nsenter', args, { stdio: ['pipe', 'pipe', 'ignore'] });
  // Writes to a connection that the pod has closed are lost, as they would be on a socket.
  relay.stdin.on('error', () => undefined);
  relay.stdout.on('data', (data: Buffer) => send(channel, data));
  socket.on('message', (frame: Buffer) => frame[0] === channel && relay.stdin.write(frame.subarray(1)));
  socket.on('close', () => relay.kill('SIGKILL'));
  return new Promise((resolve) => {
    relay.once('error', refuse);
    relay.once('close', (code) => {
      if (code === DIAL_FAILED) refuse();
      resolve();
    });
  });
}
