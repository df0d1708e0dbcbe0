import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { delimiter, join } from 'node:path';
import { claimsOf } from '../system/token-claims';
import { createConnection, type ClusterConnection } from './connection';
import { ConfigError } from './errors';
import type { PluginHost } from './exec-plugin';
import { mergeKubeconfigs, readConfigFile, type Kubeconfig } from './kubeconfig-files';

export type { ClusterConnection } from './connection';

export interface ClusterOptions extends PluginHost {
  kubeconfig?: string;
  context?: string;
  /** Where a pod finds its token and the cluster's authority. */
  serviceAccountDir?: string;
}

const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';
const MAX_CONTEXTS_NAMED = 20;

/** Finds the cluster as kubectl does. Null means that nothing at all is configured. */
export function loadCluster(options: ClusterOptions): ClusterConnection | null {
  const paths = kubeconfigPaths(options);
  if (paths.length > 0) return fromKubeconfig(paths, options);
  if (options.context) {
    throw new ConfigError(
      `There is no kubeconfig to take the context "${options.context}" from: pass --kubeconfig or set KUBECONFIG.`,
    );
  }
  return fromPod(options);
}

function kubeconfigPaths({ kubeconfig, env }: ClusterOptions): string[] {
  if (kubeconfig) return [kubeconfig];
  const listed = (env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  if (listed.length > 0) {
    // Absent files are skipped, but if all are absent the first is read so that its error is shown.
    const present = listed.filter((path) => existsSync(path));
    return present.length > 0 ? present : listed;
  }
  const home = env.HOME || env.USERPROFILE;
  return home ? [join(home, '.kube', 'config')].filter((path) => existsSync(path)) : [];
}

function fromKubeconfig(paths: string[], options: ClusterOptions): ClusterConnection {
  const [config, origin] = [mergeKubeconfigs(paths), paths.join(delimiter)];
  const name = options.context || config.currentContext;
  if (!name) {
    const hint = config.contexts.size > 0 ? ', so pass --context' : '';
    throw new ConfigError(`The kubeconfig ${origin} has no current context${hint}; ${listContexts(config)}.`);
  }
  const context = config.contexts.get(name);
  if (!context) {
    throw new ConfigError(`The kubeconfig ${origin} has no context "${name}"; ${listContexts(config)}.`);
  }
  const subject = `The context "${name}" in ${origin}`;
  if (!context.cluster) throw new ConfigError(`${subject} names no cluster.`);
  const cluster = config.clusters.get(context.cluster);
  if (!cluster)
    throw new ConfigError(`${subject} names the cluster "${context.cluster}", which is not defined.`);
  const user = context.user ? config.users.get(context.user) : {};
  // Behind `kubectl proxy` no user is needed, and contexts often name one that does not exist.
  if (!user && !cluster.server?.startsWith('http:')) {
    throw new ConfigError(`${subject} names the user "${context.user}", which is not defined.`);
  }
  const { env, hasTerminal, onPrompt } = options;
  return createConnection({
    name,
    inCluster: false,
    namespace: context.namespace || 'default',
    kubectlFlags: options.context || options.kubeconfig ? [`--context=${name}`] : [],
    cluster,
    user: user ?? {},
    rereadUser: () => mergeKubeconfigs(paths).users.get(context.user ?? '') ?? {},
    env,
    hasTerminal,
    onPrompt,
  });
}

function listContexts(config: Kubeconfig): string {
  const names = [...config.contexts.keys()].sort();
  if (names.length === 0) return 'it defines none';
  const unnamed = names.length - MAX_CONTEXTS_NAMED;
  return `it has ${names.slice(0, MAX_CONTEXTS_NAMED).join(', ')}${unnamed > 0 ? ` and ${unnamed} more` : ''}`;
}

function fromPod({ env, serviceAccountDir = SERVICE_ACCOUNT_DIR }: ClusterOptions): ClusterConnection | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(serviceAccountDir, 'token');
  // Every pod gets the variables, CI jobs and workspaces too. Only a token makes it a client.
  if (!host || !port || !existsSync(tokenFile)) return null;
  const serviceAccount = claimsOf(readConfigFile(tokenFile, 'token file').toString()).sub;
  return createConnection({
    name: 'in-cluster',
    inCluster: true,
    serviceAccount,
    namespace: /^system:serviceaccount:([^:]+):/.exec(serviceAccount ?? '')?.[1],
    cluster: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(serviceAccountDir, 'ca.crt'),
    },
    user: { tokenFile },
    env,
  });
}
