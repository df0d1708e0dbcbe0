import { once } from 'node:events';
import { BlockList, connect, isIP, type Socket } from 'node:net';
import type { PodRequest } from '../cluster/contracts';
import { startDeadline } from '../system/deadline';
import { codeOf } from '../system/errors';
import { exchange } from './exchange';
import { RouteFailure, type PodAnswer } from './route';

/** A network policy drops packets without a word. Within a cluster, this long means never. */
const CONNECT_TIMEOUT_MS = 1500;

/** Unspecified, link-local (where clouds keep their metadata services) and multicast. */
const NEVER_A_POD = new BlockList();
NEVER_A_POD.addSubnet('0.0.0.0', 8);
NEVER_A_POD.addSubnet('169.254.0.0', 16);
NEVER_A_POD.addSubnet('224.0.0.0', 4);
NEVER_A_POD.addAddress('::', 'ipv6');
NEVER_A_POD.addSubnet('fe80::', 10, 'ipv6');
NEVER_A_POD.addSubnet('ff00::', 8, 'ipv6');

export function isPodAddress(ip: string): boolean {
  const family = isIP(ip);
  return family !== 0 && !NEVER_A_POD.check(ip, family === 6 ? 'ipv6' : 'ipv4');
}

export async function getByPodIp(request: PodRequest): Promise<PodAnswer> {
  const { ip } = request.pod;
  if (!ip) throw new RouteFailure('unavailable', 'the pod has no address yet');
  if (!isPodAddress(ip)) throw new RouteFailure('unavailable', 'its address is not one that a pod can have');
  return exchange(await dial(ip, request), ip, request);
}

async function dial(ip: string, request: PodRequest): Promise<Socket> {
  const silence = new RouteFailure('dead', 'the connection timed out');
  const patience = Math.min(CONNECT_TIMEOUT_MS, request.timeoutMs * 0.75);
  const deadline = startDeadline(request.signal, patience, () => silence);
  const socket = connect({ host: ip, port: request.endpoint.port });
  try {
    await once(socket, 'connect', { signal: deadline.signal });
    return socket;
  } catch (error) {
    socket.destroy();
    if (deadline.signal.aborted) throw silence;
    if (codeOf(error) === 'ECONNREFUSED') throw new RouteFailure('refused');
    throw new RouteFailure('dead', `the connection failed with ${codeOf(error)}`);
  } finally {
    deadline.release();
  }
}
