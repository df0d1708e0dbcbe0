import type { V1Container, V1HTTPGetAction, V1Probe } from '@kubernetes/client-node';
import { execFile } from 'node:child_process';
import http from 'node:http';
import https from 'node:https';
import { connect } from 'node:net';
import type { Instance } from './instance';
import { pause } from './time';

export interface ProbeTarget {
  ip: string;
  container: V1Container;
  instance: Instance;
}

/** The kubelet's output for a failed probe, or undefined for a pass. */
type Failure = string | undefined;

/** The kubelet learns of a start on its next look at the runtime, which comes once a second. */
const EARLIEST_PROBE_MS = 1000;

const DIAL_ERRORS: Record<string, string> = {
  ECONNREFUSED: 'connect: connection refused',
  EHOSTUNREACH: 'connect: no route to host',
};

/** Probes at the kubelet's pace. Yields an outcome each time that its threshold is met. */
export async function* probeOutcomes(
  probe: V1Probe,
  target: ProbeTarget,
  onFailure: (output: string) => void,
  signal: AbortSignal,
): AsyncGenerator<boolean> {
  const { initialDelaySeconds = 0, periodSeconds = 10, successThreshold = 1, failureThreshold = 3 } = probe;
  let due = target.instance.startedAt.getTime() + Math.max(initialDelaySeconds * 1000, EARLIEST_PROBE_MS);
  let streak = { passed: false, length: 0 };
  while (await pause(due - Date.now(), signal)) {
    due = Date.now() + periodSeconds * 1000;
    const failure = await probeOnce(probe, target);
    if (signal.aborted) return;
    if (failure !== undefined) onFailure(failure);
    const passed = failure === undefined;
    streak = { passed, length: passed === streak.passed ? streak.length + 1 : 1 };
    if (streak.length >= (passed ? successThreshold : failureThreshold)) yield passed;
  }
}

function probeOnce(probe: V1Probe, { ip, container, instance }: ProbeTarget): Promise<Failure> {
  const timeoutMs = (probe.timeoutSeconds ?? 1) * 1000;
  if (probe.exec) return probeCommand(instance.commandInside(probe.exec.command ?? []), timeoutMs);
  const wanted = probe.httpGet?.port ?? probe.tcpSocket?.port ?? probe.grpc?.port;
  const port =
    typeof wanted === 'number' ? wanted : container.ports?.find(({ name }) => name === wanted)?.containerPort;
  if (port === undefined) return Promise.resolve(`strconv.Atoi: parsing "${wanted}": invalid syntax`);
  return probe.httpGet ? probeHttp(probe.httpGet, ip, port, timeoutMs) : probeTcp(ip, port, timeoutMs);
}

function probeHttp(action: V1HTTPGetAction, ip: string, port: number, timeoutMs: number): Promise<Failure> {
  const secure = action.scheme === 'HTTPS';
  const url = `${secure ? 'https' : 'http'}://${ip}:${port}/${(action.path ?? '').replace(/^\//, '')}`;
  const headers = Object.fromEntries((action.httpHeaders ?? []).map(({ name, value }) => [name, value]));
  const options = {
    agent: false,
    rejectUnauthorized: false,
    headers: { 'User-Agent': 'kube-probe/1.34', ...headers },
    signal: AbortSignal.timeout(timeoutMs),
  };
  return new Promise((resolve) => {
    (secure ? https : http)
      .get(url, options, (response) => {
        const status = response.resume().statusCode ?? 0;
        resolve(status >= 200 && status < 400 ? undefined : `HTTP probe failed with statuscode: ${status}`);
      })
      .on('error', (error) => {
        const timeout = 'context deadline exceeded (Client.Timeout exceeded while awaiting headers)';
        resolve(`Get "${url}": ${options.signal.aborted ? timeout : inGoWords(error, ip, port)}`);
      });
  });
}

function probeTcp(ip: string, port: number, timeoutMs: number): Promise<Failure> {
  const socket = connect({ host: ip, port, timeout: timeoutMs });
  return new Promise<Failure>((resolve) => {
    socket.on('connect', () => resolve(undefined));
    socket.on('timeout', () => resolve(`dial tcp ${ip}:${port}: i/o timeout`));
    socket.on('error', (error) => resolve(inGoWords(error, ip, port)));
  }).finally(() => socket.destroy());
}

function probeCommand([program = '', ...args]: string[], timeoutMs: number): Promise<Failure> {
  return new Promise((resolve) => {
    execFile(program, args, { timeout: timeoutMs, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
      if (error?.killed) resolve(`command timed out after ${timeoutMs / 1000}s`);
      else resolve(error ? stdout + stderr : undefined);
    });
  });
}

function inGoWords(error: NodeJS.ErrnoException, ip: string, port: number): string {
  const dialError = DIAL_ERRORS[error.code ?? ''];
  if (dialError) return `dial tcp ${ip}:${port}: ${dialError}`;
  return error.code === 'ECONNRESET' ? 'EOF' : error.message;
}
