import { once } from 'node:events';
import { WebSocket } from 'ws';
import type { ClientMessage, ServerMessage } from '../../../lib/stream/messages';
import type { LogEntry } from '../../../lib/view/detail';
import type { ControllerEntry } from '../../../lib/view/entry';
import type { SourceStatus } from '../../../lib/view/source';
import { until } from '../../cluster/wait';
import type { RunningWhyz } from '../whyz';

/** A client of the stream that keeps all it is sent, so that a test can say what was never shown. */
export class Viewer {
  readonly messages: ServerMessage[] = [];

  private constructor(readonly socket: WebSocket) {
    socket.on('message', (data: Buffer) => this.messages.push(JSON.parse(data.toString()) as ServerMessage));
  }

  static async of({ url }: RunningWhyz): Promise<Viewer> {
    const viewer = new Viewer(new WebSocket(`${url.replace('http', 'ws')}/api/stream`));
    await once(viewer.socket, 'open');
    return viewer;
  }

  send(message: ClientMessage): void {
    this.socket.send(JSON.stringify(message));
  }

  get entries(): ControllerEntry[] {
    return this.messages.flatMap((message) => ('controllers' in message ? message.controllers : []));
  }

  get sources(): SourceStatus[] {
    return this.messages.flatMap((message) => ('source' in message ? (message.source ?? []) : []));
  }

  /** The id of every cause and warning that was ever shown. */
  get findings(): string[] {
    const all = this.entries.flatMap(({ cause, warnings }) => [...(cause ? [cause] : []), ...warnings]);
    return [...new Set(all.map(({ id }) => id))];
  }

  get log(): LogEntry[] {
    const parts = this.messages.filter((message) => message.type === 'log');
    return parts.slice(parts.findLastIndex(({ reset }) => reset)).flatMap(({ lines }) => lines);
  }
}

export async function logOf(whyz: RunningWhyz, key: string, attempt: string): Promise<LogEntry[]> {
  const viewer = await Viewer.of(whyz);
  viewer.send({ type: 'open', key, attempt });
  await until('the log', () => viewer.messages.some(({ type }) => type === 'log'));
  viewer.socket.close();
  return viewer.log;
}
