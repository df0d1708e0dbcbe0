import { MessageChannel } from 'node:worker_threads';
import { serveQueries } from '../queries';
import type { Thread } from '../start-thread';

/** Stands in for the thread where there is no bundle: the same messages, answered on this one. */
export function startThread(): Thread {
  const { port1, port2 } = new MessageChannel();
  serveQueries(port2);
  return port1.on('close', () => port1.emit('exit', 0));
}
