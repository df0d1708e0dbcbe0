import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Credential } from './credential-cache';
import { runExecPlugin } from './exec-plugin';
import { readConfigFile, type ClusterEntry, type UserEntry } from './kubeconfig-files';

/** Token and certificate files are rotated in place. */
const REREAD_AFTER_MS = 60_000;

/** What the kubeconfig holds or points to. Throws `ConfigError` for a file that cannot be read. */
export function readStoredCredential(user: UserEntry): Credential {
  return {
    authorization: storedAuthorization(user),
    certData: dataOrFile(user['client-certificate-data'], user['client-certificate'], 'client certificate'),
    keyData: dataOrFile(user['client-key-data'], user['client-key'], 'client key'),
    expiresAt: Date.now() + REREAD_AFTER_MS,
  };
}

export async function loadCredential(
  user: UserEntry,
  cluster: ClusterEntry,
  env: NodeJS.ProcessEnv,
): Promise<Credential> {
  const stored = readStoredCredential(user);
  if (stored.authorization) return stored;
  if (user.exec) return { ...stored, ...(await runExecPlugin(user.exec, cluster, env)) };
  if (user['auth-provider'])
    return { ...stored, authorization: await askAuthProvider(user['auth-provider']) };
  return stored;
}

/** In base64, the form that a kubeconfig embeds. */
export function dataOrFile(
  data: string | null | undefined,
  path: string | null | undefined,
  what: string,
): string | undefined {
  return data || (path ? readConfigFile(path, what).toString('base64') : undefined);
}

function storedAuthorization({ token, tokenFile, username, password }: UserEntry): string | undefined {
  const bearer = (tokenFile ? readConfigFile(tokenFile, 'token file').toString('utf8') : token)?.trim();
  if (bearer) return `Bearer ${bearer}`;
  return username ? `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}` : undefined;
}

/** The library refreshes OIDC tokens and keeps the new ones in the provider's entry. */
async function askAuthProvider(authProvider: { name: string }): Promise<string | undefined> {
  const config = new KubeConfig();
  config.loadFromOptions({
    clusters: [],
    users: [{ name: 'user', authProvider }],
    contexts: [{ name: 'context', user: 'user' }],
    currentContext: 'context',
  });
  const headers: Record<string, string> = {};
  try {
    await config.applyToHTTPSOptions({ headers } satisfies RequestOptions);
  } catch {
    // Its errors can carry the provider's answer, tokens included.
    throw new Error(`the auth provider ${authProvider.name} could not refresh its token`);
  }
  return headers.Authorization;
}
