import { isIP } from 'node:net';
import { InvalidArgumentError, Option } from 'commander';
import { authModes, type AuthMode } from '../../lib/view/session';
import { parseCidr } from '../auth/trusted-proxies';
import { isLoopback } from '../../lib/kube/address';
import { CommandError } from './invocation';

export interface ListenFlags {
  port?: number;
  host: string;
  /** Empty, or with a slash before it and none after. */
  basePath?: string;
  allowedHost?: string[];
  auth?: AuthMode;
  trustedProxy?: string[];
  proxyUserHeader?: string;
  proxyGroupsHeader?: string;
  proxyUserPrefix?: string;
  proxyGroupsPrefix?: string;
}

export const defaultPort = 7333;
export const defaultHeaders = { user: 'X-Forwarded-User', groups: 'X-Forwarded-Groups' };

const hostName = /^[a-z0-9_]([-a-z0-9_.]*[a-z0-9])?$/i;

/** Where whyz listens, and whom it lets in. */
export function listenOptions(): Option[] {
  return [
    new Option('--port <number>', `0 for any free port (default: ${defaultPort})`).argParser(parsePort),
    new Option('--host <address>', 'where to listen; all but loopback need --auth')
      .default('127.0.0.1')
      .argParser(parseHost),
    new Option('--base-path <path>', 'serve under this prefix, such as /whyz').argParser(parseBasePath),
    new Option('--allowed-host <name>', 'answer under this host name; repeatable').argParser(addHost),
    new Option('--auth <mode>', 'how viewers sign in').choices(authModes),
    new Option('--trusted-proxy <cidr>', "believe this peer's headers; repeatable").argParser(addCidr),
    new Option('--proxy-user-header <name>', `default: ${defaultHeaders.user}`).argParser(parseHeader),
    new Option('--proxy-groups-header <name>', `default: ${defaultHeaders.groups}`).argParser(parseHeader),
    new Option('--proxy-user-prefix <text>', "put before the proxy's user, as the API server does"),
    new Option('--proxy-groups-prefix <text>', "put before each of the proxy's groups"),
  ];
}

/** Refuses flags that do not go together. No word follows `--auth` in a message: it would be redacted. */
export function checkListenFlags(flags: ListenFlags): void {
  if (flags.auth === undefined && !isLoopback(flags.host)) {
    throw new CommandError(
      `--host ${flags.host} is not loopback, so others could read your cluster's logs. ` +
        'Choose how viewers sign in (kubernetes, proxy, or none to let everyone in) with --auth',
    );
  }
  if (flags.auth === 'proxy' && !flags.trustedProxy)
    throw new CommandError('Sign-in by proxy needs --trusted-proxy CIDR: the addresses of your proxy.');
  const { proxyUserHeader, proxyGroupsHeader, proxyUserPrefix, proxyGroupsPrefix } = flags;
  if (
    flags.auth !== 'proxy' &&
    (proxyUserHeader || proxyGroupsHeader || proxyUserPrefix || proxyGroupsPrefix)
  )
    throw new CommandError('The --proxy-user and --proxy-groups flags are only for sign-in by proxy.');
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('Use a number from 0 to 65535.');
  return Number(text);
}

function parseHost(text: string): string {
  const host = text.replace(/^\[(.*)\]$/, '$1');
  if (!isIP(host) && !hostName.test(host))
    throw new InvalidArgumentError('Use an address such as 127.0.0.1, 0.0.0.0 or ::, with no port.');
  return host;
}

/** It goes into pages, scripts and a cookie as it is, so only plain characters will do. */
function parseBasePath(text: string): string {
  const path = text.replace(/\/$/, '');
  if (!/^(\/[\w~-][\w.~-]*)*$/.test(path))
    throw new InvalidArgumentError('Use a path such as /whyz, of letters, digits and "-._~".');
  if (['/healthz', '/readyz', '/metrics'].includes(path))
    throw new InvalidArgumentError('whyz already answers there.');
  return path;
}

function addHost(name: string, earlier: string[] = []): string[] {
  if (!hostName.test(name))
    throw new InvalidArgumentError('Use a name such as whyz.example.com, with no scheme or port.');
  return [...earlier, name.toLowerCase()];
}

function addCidr(text: string, earlier: string[] = []): string[] {
  if (!parseCidr(text))
    throw new InvalidArgumentError('Use an address or a range, such as 10.0.4.0/24. Repeat it for several.');
  return [...earlier, text];
}

function parseHeader(name: string): string {
  if (!/^[\w-]+$/.test(name)) throw new InvalidArgumentError('Use a header name such as X-Forwarded-Email.');
  return name;
}
