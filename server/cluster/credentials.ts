import { claimsOf } from '../system/token-claims';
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
  rereadUser: () => UserEntry = () => user,
): () => Promise<Credential> {
  let stored = readStoredCredential(user);
  return async () => {
    stored = reread(user, stored);
    // As in kubectl, a credential in the kubeconfig wins over a plugin.
    if (stored.authorization) return stored;
    if (user.exec && !(stored.certData && stored.keyData))
      return { ...stored, ...(await runExecPlugin(user.exec, cluster, host)) };
    if (user['auth-provider']) return { ...stored, ...providedCredential(rereadUser()) };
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

/**
 * kubectl refreshes the token and saves it. whyz does not: an issuer may take each refresh token only once,
 * and the one left in the kubeconfig would then be spent.
 */
function providedCredential({ 'auth-provider': provider }: UserEntry): Pick<Credential, 'authorization'> {
  if (provider?.name !== 'oidc') throw new Error('the only auth-provider that whyz knows is oidc');
  const token = provider.config?.['id-token'];
  if (!token || (claimsOf(token).exp ?? Infinity) * 1000 <= Date.now())
    throw new Error('the OIDC token in the kubeconfig has expired, and any kubectl request will refresh it');
  return { authorization: `Bearer ${token}` };
}
