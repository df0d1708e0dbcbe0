import type { IncomingHttpHeaders } from 'node:http';
import { isIPv4 } from 'node:net';

export function isLoopback(host: string): boolean {
  return (
    ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'))
  );
}

/**
 * Why a request must be refused, or null. There is no sign-in, so this is all that keeps web pages out:
 * Host stops one whose own name resolves to loopback, and Origin stops one that calls across.
 */
export function refusalOf({ host = '', origin }: IncomingHttpHeaders): string | null {
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    return 'whyz answers only under a loopback name, such as localhost or 127.0.0.1.';
  }
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    return 'whyz answers only its own pages.';
  }
  return null;
}
