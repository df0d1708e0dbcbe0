import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { delimiter, join } from 'node:path';
import { createConnection, type ClusterConnection } from './connection';
import { ConfigError } from './errors';
import { mergeKubeconfigs, type Kubeconfig } from './kubeconfig-files';

export type { ClusterConnection } from './connection';

export interface ClusterOptions {
  kubeconfig?: string;
  context?: string;
  env: NodeJS.ProcessEnv;
  /** Shows what a waiting credential plugin asks of the person. */
  onPrompt?: (message: string) => void;
  /** Where a pod finds its token and the cluster's authority. */
  serviceAccountDir?: string;
}

const SERVICE_ACCOUNT_DIR = '/var/run/secrets/kubernetes.io/serviceaccount';
const MAX_CONTEXTS_NAMED = 20;

/** Finds the cluster as kubectl does. Null means that nothing at all is configured. */
export function loadCluster(options: ClusterOptions): ClusterConnection | null {
  const paths = kubeconfigPaths(options);
  if (paths.length > 0) return fromKubeconfig(mergeKubeconfigs(paths), paths.join(delimiter), options);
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

function fromKubeconfig(config: Kubeconfig, origin: string, options: ClusterOptions): ClusterConnection {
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
  const { env, onPrompt } = options;
  return createConnection({ name, inCluster: false, cluster, user: user ?? {}, env, onPrompt });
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
  return createConnection({
    name: 'in-cluster',
    inCluster: true,
    cluster: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(serviceAccountDir, 'ca.crt'),
    },
    user: { tokenFile },
    env,
  });
}
