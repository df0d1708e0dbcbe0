import type { RequestOptions } from 'node:https';
import type { Credential } from './credential-cache';
import { runExecPlugin, type PluginHost } from './exec-plugin';
import { readConfigFile, type ClusterEntry, type UserEntry } from './kubeconfig-files';

/** Token and certificate files are rotated in place. */
const REREAD_AFTER_MS = 60_000;

/** What the kubeconfig holds or points to. Throws `ConfigError` for a file that cannot be read. */
function readStoredCredential(user: UserEntry): Credential {
  return {
    authorization: storedAuthorization(user),
    certData: dataOrFile(user['client-certificate-data'], user['client-certificate'], 'client certificate'),
    keyData: dataOrFile(user['client-key-data'], user['client-key'], 'client key'),
    expiresAt: Date.now() + REREAD_AFTER_MS,
  };
}

/** Reads the files at once, because a wrong path is the user's to fix now and not something to retry. */
export function credentialLoader(
  user: UserEntry,
  cluster: ClusterEntry,
  host: PluginHost,
): () => Promise<Credential> {
  let stored = readStoredCredential(user);
  return async () => {
    stored = reread(user, stored);
    // As in kubectl, a credential in the kubeconfig wins over a plugin.
    if (stored.authorization) return stored;
    if (user.exec && !(stored.certData && stored.keyData))
      return { ...stored, ...(await runExecPlugin(user.exec, cluster, host)) };
    if (user['auth-provider'])
      return { ...stored, authorization: await askAuthProvider(user['auth-provider']) };
    return stored;
  };
}

/** A file that is being replaced may be absent or empty for a moment, so the last credential stands in. */
function reread(user: UserEntry, last: Credential): Credential {
  const standIn = { ...last, expiresAt: 0 };
  try {
    const fresh = readStoredCredential(user);
    const parts = ['authorization', 'certData', 'keyData'] as const;
    return parts.some((part) => last[part] && !fresh[part]) ? standIn : fresh;
  } catch {
    return standIn;
  }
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
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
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
