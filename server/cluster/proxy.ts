import { BlockList, isIP } from 'node:net';
import { ConfigError } from './errors';

const PROTOCOLS = /^(https?|socks5h?):$/;

/** The proxy for a server, chosen as kubectl does: `proxy-url`, or else the environment. */
export function proxyFor(
  server: URL,
  proxyUrl: string | null | undefined,
  env: NodeJS.ProcessEnv,
  context: string,
): URL | null {
  if (proxyUrl) return parseProxy(proxyUrl, `The context "${context}" has no valid proxy-url address.`);

  const name = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = variable(env, name);
  if (!value || isExempt(server, variable(env, 'NO_PROXY'))) return null;
  return parseProxy(
    value.includes('://') ? value : `http://${value}`,
    `${name} is not a valid proxy address.`,
  );
}

function variable(env: NodeJS.ProcessEnv, name: string): string {
  return (env[name] || env[name.toLowerCase()] || '').trim();
}

function parseProxy(text: string, problem: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  // Not quoted, since a URL can hold a password.
  if (!url?.hostname || !PROTOCOLS.test(url.protocol)) throw new ConfigError(problem);
  // Go has the proxy resolve names under either scheme, and a private cluster's name may exist only there.
  if (url.protocol === 'socks5:') url.protocol = 'socks5h:';
  return url;
}

function isExempt(server: URL, noProxy: string): boolean {
  const host = withoutBrackets(server.hostname);
  const port = server.port || (server.protocol === 'https:' ? '443' : '80');
  if (host === 'localhost') return true;
  const entries = ['127.0.0.0/8', '::1', ...noProxy.toLowerCase().split(',')];
  return entries.some((entry) => matches(entry.trim(), host, port));
}

/** An entry is `*`, a CIDR range, or an address or domain with an optional port. */
function matches(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const range = /^(.+)\/(\d+)$/.exec(entry);
  if (range) return isInRange(host, range[1] ?? '', Number(range[2]));

  const [, name = entry, onlyPort = port] = /^(\[.+\]|[^:]+):(\d+)$/.exec(entry) ?? [];
  if (name === '' || onlyPort !== port) return false;
  if (isIP(host)) return isInRange(host, withoutBrackets(name));
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInRange(host: string, network: string, prefixLength?: number): boolean {
  const version = isIP(network);
  const [family, bits] = version === 6 ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  if (version === 0 || isIP(host) !== version || (prefixLength ?? bits) > bits) return false;
  const range = new BlockList();
  range.addSubnet(network, prefixLength ?? bits, family);
  return range.check(host, family);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}
