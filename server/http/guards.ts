import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { isLoopback } from '../../lib/kube/address';
import { Refusal } from '../auth/refusal';
import type { TrustedProxies } from '../auth/trusted-proxies';
import { MAX_URL_BYTES } from './limits';

/** How whyz can be reached. */
export interface Exposure {
  onLoopback: boolean;
  /** In lower case. */
  allowedHosts: string[];
  proxies: TrustedProxies;
}

/** Keeps web pages out: Host stops one whose own name resolves to whyz, and Origin one that calls across. */
export function guard(request: IncomingMessage, exposure: Exposure): void {
  const { url = '', headers } = request;
  if (url.length > MAX_URL_BYTES) throw new Refusal(414, `A URL may have ${MAX_URL_BYTES} bytes.`);
  if (headers['transfer-encoding'] !== undefined || Number(headers['content-length'] ?? 0) > 0)
    throw new Refusal(413, 'No request to whyz has a body.');
  if (!isOwnHost(headers.host ?? '', exposure)) {
    throw new Refusal(
      403,
      'whyz answers only under a loopback name, such as localhost, or one given with --allowed-host.',
    );
  }
  if (headers.origin !== undefined && !isOwnOrigin(headers.origin, request, exposure))
    throw new Refusal(403, 'whyz answers only its own pages. A proxy must pass the Host header on.');
}

function isOwnHost(host: string, { onLoopback, allowedHosts }: Exposure): boolean {
  const name = host.replace(/:\d+$/, '').toLowerCase();
  if (isLoopback(name) || allowedHosts.includes(name)) return true;
  // An address cannot be rebound, and it is how the kubelet and Prometheus call.
  return !onLoopback && (allowedHosts.length === 0 || isIP(name.replace(/^\[|\]$/g, '')) !== 0);
}

/** TLS ends before whyz, so an https page is its own too, and the only one once a proxy says https. */
function isOwnOrigin(origin: string, request: IncomingMessage, { allowedHosts, proxies }: Exposure): boolean {
  const { host, 'x-forwarded-host': forwardedHost, 'x-forwarded-proto': protocol } = request.headers;
  const schemes = protocol === 'https' ? ['https'] : ['http', 'https'];
  const hosts = [host, proxies.sent(request) ? forwardedHost : undefined, ...allowedHosts];
  return hosts
    .filter((name) => typeof name === 'string')
    .flatMap((name) => schemes.map((scheme) => `${scheme}://${name}`))
    .some((own) => URL.canParse(own) && new URL(own).origin === origin.toLowerCase());
}
