import type { V1ContainerStatus } from '@kubernetes/client-node';
import type { ServerResponse } from 'node:http';
import type { ContainerLog, LogLine } from './log';
import type { PodRunner } from './pod-runner';

const PULL_PROBLEMS: Record<string, string> = {
  ErrImagePull: "image can't be pulled",
  ImagePullBackOff: 'trying and failing to pull image',
};

/** Answers the kubelet's `/containerLogs`. */
export function serveLogs(
  pod: PodRunner,
  name: string,
  query: URLSearchParams,
  response: ServerResponse,
): void {
  const subject = `container "${name}" in pod "${pod.context.pod.metadata.name}"`;
  const state = pod.container(name)?.state;
  if (!state) return void response.writeHead(404).end(`container "${name}" not found in pod`);

  const previous = query.get('previous') === 'true';
  const id = instanceId(state.status, previous);
  if (!id) {
    const reason = state.status.state?.waiting?.reason ?? '';
    const message = previous
      ? `previous terminated ${subject} not found`
      : `${subject} is waiting to start: ${PULL_PROBLEMS[reason] ?? reason}`;
    return void response.writeHead(400).end(message);
  }
  response.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders();
  const log = state.logOf(id);
  // The kubelet has sent its 200 by the time that it finds the log gone.
  if (log) stream(log, query, response);
  else response.end(`unable to retrieve container logs for ${id}`);
}

/** During back-off, the current and the previous instance are the same one. */
function instanceId(
  { state, lastState, containerID }: V1ContainerStatus,
  previous: boolean,
): string | undefined {
  return previous || state?.waiting ? lastState?.terminated?.containerID : containerID;
}

function stream(log: ContainerLog, query: URLSearchParams, response: ServerResponse): void {
  const since = earliestTime(query, Date.now() + log.clockOffsetMs);
  let bytesLeft = Number(query.get('limitBytes') ?? Infinity);
  const send = ({ at, text }: LogLine): void => {
    if (at < since || response.writableEnded) return;
    const stamp =
      query.get('timestamps') === 'true' ? new Date(at).toISOString().replace('Z', '000000Z ') : '';
    const bytes = Buffer.from(stamp + text).subarray(0, bytesLeft);
    response.write(bytes);
    bytesLeft -= bytes.length;
    if (bytesLeft === 0) response.end();
  };
  const end = (): void => void response.end();

  const tail = Number(query.get('tailLines') ?? Infinity);
  response.cork();
  log.lines.slice(Math.max(log.lines.length - tail, 0)).forEach(send);
  response.uncork();
  if (query.get('follow') !== 'true' || log.ended) return end();
  log.on('line', send).on('end', end);
  response.once('close', () => log.off('line', send).off('end', end));
}

function earliestTime(query: URLSearchParams, now: number): number {
  const [time, seconds] = [query.get('sinceTime'), query.get('sinceSeconds')];
  if (time) return Math.floor(Date.parse(time) / 1000) * 1000;
  return seconds ? now - Number(seconds) * 1000 : 0;
}
