import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { ConfigError } from './errors';
import { codeOf } from '../system/errors';

const text = z.string().nullish();

const clusterSchema = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().nullish(),
  'tls-server-name': text,
  'proxy-url': text,
  extensions: z.array(z.object({ name: text, extension: z.unknown().optional() })).nullish(),
});

const execSchema = z.object({
  apiVersion: text,
  command: z.string(),
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: text })).nullish(),
  installHint: text,
  interactiveMode: text,
  provideClusterInfo: z.boolean().nullish(),
});

const userSchema = z.object({
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).nullish(),
  'as-user-extra': z.record(z.string(), z.array(z.string())).nullish(),
  exec: execSchema.nullish(),
  'auth-provider': z.object({ name: z.string(), config: z.object({ 'id-token': text }).nullish() }).nullish(),
});

const contextSchema = z.object({ cluster: text, user: text, namespace: text });

const fileSchema = z.object({
  'current-context': text,
  clusters: z.array(z.object({ name: z.string(), cluster: clusterSchema.nullish() })).nullish(),
  users: z.array(z.object({ name: z.string(), user: userSchema.nullish() })).nullish(),
  contexts: z.array(z.object({ name: z.string(), context: contextSchema.nullish() })).nullish(),
});

export type ClusterEntry = z.infer<typeof clusterSchema>;
export type UserEntry = z.infer<typeof userSchema>;
export type ExecEntry = z.infer<typeof execSchema>;

export interface Kubeconfig {
  currentContext: string;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, UserEntry>;
  contexts: Map<string, z.infer<typeof contextSchema>>;
}

/** The first file to set a value wins, and paths count from the file that names them. */
export function mergeKubeconfigs(paths: string[]): Kubeconfig {
  const merged: Kubeconfig = {
    currentContext: '',
    clusters: new Map(),
    users: new Map(),
    contexts: new Map(),
  };
  for (const path of paths) {
    const file = parseKubeconfig(path);
    const folder = dirname(resolve(path));
    merged.currentContext ||= file['current-context'] ?? '';
    for (const { name, cluster } of file.clusters ?? []) {
      if (!merged.clusters.has(name)) merged.clusters.set(name, anchorCluster(cluster ?? {}, folder));
    }
    for (const { name, user } of file.users ?? []) {
      if (!merged.users.has(name)) merged.users.set(name, anchorUser(user ?? {}, folder));
    }
    for (const { name, context } of file.contexts ?? []) {
      if (!merged.contexts.has(name)) merged.contexts.set(name, context ?? {});
    }
  }
  return merged;
}

export function readConfigFile(path: string, what: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const reasons: Record<string, string> = {
      ENOENT: 'it does not exist',
      EACCES: 'permission is denied',
      EISDIR: 'it is a folder',
    };
    const code = codeOf(error);
    throw new ConfigError(`Cannot read the ${what} ${path}: ${reasons[code] ?? code}.`);
  }
}

/** Names only a line or a field: the parser's own messages quote the source, which holds credentials. */
function parseKubeconfig(path: string): z.infer<typeof fileSchema> {
  const source = readConfigFile(path, 'kubeconfig').toString('utf8');
  const document = parseDocument(source, { merge: true, uniqueKeys: false, logLevel: 'error' });
  const line = document.errors[0]?.linePos?.[0].line;
  const notYaml = new ConfigError(
    `The kubeconfig ${path} is not valid YAML${line ? ` (line ${line})` : ''}.`,
  );
  if (document.errors.length > 0) throw notYaml;
  let content: unknown;
  try {
    content = document.toJS();
  } catch {
    throw notYaml;
  }
  const parsed = fileSchema.safeParse(content ?? {});
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.');
  throw new ConfigError(
    field
      ? `The kubeconfig ${path} has a missing or wrong value at ${field}.`
      : `The file ${path} is not a kubeconfig.`,
  );
}

function anchorCluster(cluster: ClusterEntry, folder: string): ClusterEntry {
  return { ...cluster, 'certificate-authority': anchor(cluster['certificate-authority'], folder) };
}

function anchorUser(user: UserEntry, folder: string): UserEntry {
  const { exec } = user;
  return {
    ...user,
    tokenFile: anchor(user.tokenFile, folder),
    'client-certificate': anchor(user['client-certificate'], folder),
    'client-key': anchor(user['client-key'], folder),
    // A bare command is looked up on PATH.
    exec: exec && /[\\/]/.test(exec.command) ? { ...exec, command: resolve(folder, exec.command) } : exec,
  };
}

function anchor(path: string | null | undefined, folder: string): string | undefined {
  return path ? resolve(folder, path) : undefined;
}
