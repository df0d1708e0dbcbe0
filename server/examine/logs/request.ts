import { Readable } from 'node:stream';
import type { ClusterClient } from '../../cluster/contracts';
import { readLines } from '../../cluster/lines';
import { LOGS } from '../../collect/limits';
import type { WatchedRun } from '../run';
import type { Slot } from './attribution';
import { stampedLine, type StampedLine } from './cursor';

/** The kubelet had no log to give, or no more of it, and said so under status 200. */
export class LogUnavailable extends Error {}

export interface LogRequest {
  client: ClusterClient;
  run: WatchedRun;
  slot: Slot;
  sinceTime: string | undefined;
  signal: AbortSignal;
}

/** Room for the timestamp before a line of full length. */
const STAMP_LENGTH = 40;
const NEWLINE = 0x0a;

/** The log from `sinceTime` on, as far as the limit allows. */
export async function readHead(request: LogRequest): Promise<{ lines: StampedLine[]; complete: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of await open(request, { limitBytes: String(LOGS.headBytes) })) {
    chunks.push(Buffer.from(chunk as Buffer | string));
    size += chunks.at(-1)?.length ?? 0;
    if (size >= LOGS.headBytes) break;
  }
  const body = Buffer.concat(chunks);
  const complete = size < LOGS.headBytes;
  // The limit cuts in the middle of a line.
  const whole = complete ? body : body.subarray(0, body.lastIndexOf(NEWLINE) + 1);
  const batches: StampedLine[][] = [];
  for await (const batch of stampedBatches(Readable.from([whole]))) batches.push(batch);
  return { lines: batches.flat(), complete };
}

/** The end of the log. Its size is bounded here, because `limitBytes` would cut off the very end. */
export async function readTail(request: LogRequest): Promise<StampedLine[]> {
  const tailLines = request.run.state.kind === 'running' ? LOGS.tailLines.running : LOGS.tailLines.ended;
  let lines: StampedLine[] = [];
  let size = 0;
  for await (const batch of stampedBatches(await open(request, { tailLines: String(tailLines) }))) {
    lines = lines.concat(batch);
    size += sizeOf(batch);
    let dropped = 0;
    while (size > LOGS.tailBytes) size -= lines[dropped++]?.raw.length ?? size;
    lines = lines.slice(dropped);
  }
  return lines;
}

/** Throws when the kubelet ends it with words of its own, as when its node has no inotify instance left. */
export async function* followLog(request: LogRequest): AsyncGenerator<StampedLine[]> {
  const lastWords = yield* stampedBatches(await open(request, { follow: 'true' }));
  if (lastWords !== undefined) throw new LogUnavailable(lastWords);
}

export function sizeOf(lines: StampedLine[]): number {
  return lines.reduce((sum, { raw }) => sum + raw.length, 0);
}

function open(
  { client, run, slot, sinceTime, signal }: LogRequest,
  query: Record<string, string>,
): Promise<Readable> {
  const { namespace, name } = run.pod.fact;
  return client.stream({
    path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/log`,
    query: {
      container: run.container.name,
      timestamps: 'true',
      previous: slot === 'previous' ? 'true' : undefined,
      sinceTime,
      ...query,
    },
    timeoutMs: LOGS.readTimeoutMs,
    signal,
  });
}

/** Returns what the kubelet said after the last line, and throws when that is the whole answer. */
async function* stampedBatches(stream: Readable): AsyncGenerator<StampedLine[], string | undefined> {
  let kubeletSaid: string | undefined;
  let sawLines = false;
  try {
    for await (const batch of readLines(stream, LOGS.maxLineLength + STAMP_LENGTH)) {
      const lines: StampedLine[] = [];
      for (const raw of batch) {
        const line = stampedLine(raw);
        if (line) lines.push(line);
        kubeletSaid = line ? undefined : (kubeletSaid ?? (raw.trim() || undefined));
      }
      if (lines.length === 0) continue;
      sawLines = true;
      yield lines;
    }
  } finally {
    stream.destroy();
  }
  if (!sawLines && kubeletSaid !== undefined) throw new LogUnavailable(kubeletSaid);
  return kubeletSaid;
}
