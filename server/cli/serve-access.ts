import { dirname, join } from 'node:path';
import { Gate } from '../auth/gate';
import { createReviews } from '../auth/reviews';
import { SessionFolder } from '../auth/session-folder';
import { TrustedProxies } from '../auth/trusted-proxies';
import type { ServerOptions } from '../http/server';
import { CommandError } from './invocation';
import { defaultHeaders, type ListenFlags } from './listen-flags';
import type { ClusterSource, RecordedSource } from './source';

export type AccessOptions = Pick<ServerOptions, 'host' | 'basePath' | 'allowedHosts' | 'proxies' | 'gate'>;

/** The part of the server's options that says who gets in. */
export function accessOptions(
  flags: ListenFlags,
  source: RecordedSource | ClusterSource | null,
  historyPath: string | null,
  signal: AbortSignal,
  warn: (message: string) => void,
): AccessOptions {
  const { host, basePath = '', allowedHost: allowedHosts, auth: mode = 'none' } = flags;
  const proxies = new TrustedProxies(flags.trustedProxy ?? []);
  if (mode === 'none') return { host, basePath, allowedHosts, proxies };

  if (source?.kind !== 'cluster') {
    const lack = source ? 'a recording has none' : 'none is configured';
    throw new CommandError(`Sign-in by ${mode} asks a cluster what each viewer may see, and ${lack}.`);
  }
  const headers = {
    userHeader: flags.proxyUserHeader ?? defaultHeaders.user,
    groupsHeader: flags.proxyGroupsHeader ?? defaultHeaders.groups,
    userPrefix: flags.proxyUserPrefix ?? '',
    groupsPrefix: flags.proxyGroupsPrefix ?? '',
  };
  const reviews = createReviews(source.scope.connection, signal, warn);
  const { metricsToken } = source.scope;
  const metricsTokenFile = metricsToken && 'file' in metricsToken ? metricsToken.file : undefined;
  // Beside the cluster's history, so that a token is never sent to another cluster.
  const folder = historyPath && join(dirname(historyPath), 'sessions');
  const sessionFolder = mode === 'kubernetes' ? new SessionFolder(folder, warn) : null;
  const gate = new Gate({ mode, sessionFolder, reviews, proxies, headers, basePath, metricsTokenFile });
  return { host, basePath, allowedHosts, proxies, gate };
}
