import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}

/** Null unless it is an address, with or without a prefix length. */
export function parseCidr(text: string): { address: string; bits: number } | null {
  const [, address = '', length] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const most = isIP(address) === 6 ? 128 : 32;
  const bits = Number(length ?? most);
  return isIP(address) && bits <= most ? { address, bits } : null;
}

/** The peers whose headers are believed. */
export class TrustedProxies {
  private readonly ranges = new BlockList();

  constructor(cidrs: string[]) {
    for (const { address, bits } of cidrs.flatMap((cidr) => parseCidr(cidr) ?? []))
      this.ranges.addSubnet(address, bits, familyOf(address));
  }

  /** Judged on the socket alone, which no header can change. */
  sent({ socket: { remoteAddress } }: IncomingMessage): boolean {
    return remoteAddress !== undefined && this.ranges.check(remoteAddress, familyOf(remoteAddress));
  }

  /** Whom to count a request against. A proxy appends its own peer, so only the last hop is its word. */
  clientAddressOf(request: IncomingMessage): string {
    const lastHop = String(request.headers['x-forwarded-for']).split(',').at(-1)?.trim() ?? '';
    return isIP(lastHop) && this.sent(request) ? lastHop : (request.socket.remoteAddress ?? '');
  }
}
