import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import * as z from 'zod';
import { jsonIn } from '../../lib/parse/json';
import type { Credential } from './credential-cache';
import { redact } from '../../lib/parse/redact';
import { codeOf, quotable } from '../system/errors';
import type { ClusterEntry, ExecEntry } from './kubeconfig-files';

/** Long enough for a login in the browser. */
const PLUGIN_TIMEOUT_MS = 60_000;
/** A plugin that has spoken and still runs after this long is taken to wait for the person. */
const PROMPT_AFTER_MS = 2000;
const MAX_OUTPUT_LENGTH = 2 ** 20;
const EXPIRY_MARGIN_MS = 10_000;
const DEFAULT_API_VERSION = 'client.authentication.k8s.io/v1';
const PLUGIN_EXTENSION = 'client.authentication.k8s.io/exec';

const outputSchema = z.object({
  status: z.object({
    token: z.string().nullish(),
    clientCertificateData: z.string().nullish(),
    clientKeyData: z.string().nullish(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export interface PluginHost {
  env: NodeJS.ProcessEnv;
  /** Whether standard input is a terminal. */
  hasTerminal?: boolean;
  /** Shows what a plugin with no terminal asks of the person while it waits. */
  onPrompt?: (message: string) => void;
}

/** Runs a credential plugin. Its output is a secret, so errors quote only its standard error. */
export async function runExecPlugin(
  exec: ExecEntry,
  cluster: ClusterEntry,
  { env, hasTerminal = false, onPrompt }: PluginHost,
  timeoutMs = PLUGIN_TIMEOUT_MS,
): Promise<Credential> {
  if (exec.interactiveMode === 'Always' && !hasTerminal)
    throw pluginError(exec, 'needs a terminal, and standard input is not one');
  const interactive = hasTerminal && exec.interactiveMode !== 'Never';
  const terminal = interactive ? 'inherit' : 'pipe';
  const child = spawn(exec.command, exec.args ?? [], {
    env: pluginEnv(exec, cluster, env, interactive),
    stdio: [terminal, 'pipe', terminal],
  });
  child.stdin?.end();
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      if (printed[name].length < MAX_OUTPUT_LENGTH) printed[name] += text;
    });
  }
  endWithProcess(child);
  relayPrompts(child, (text) => onPrompt?.(`The credential plugin ${exec.command} says: ${text}`));
  try {
    // A person at a terminal is not hurried.
    await once(child, 'close', { signal: interactive ? undefined : AbortSignal.timeout(timeoutMs) });
  } catch (error) {
    child.kill('SIGKILL');
    throw pluginError(exec, describeFailure(exec, codeOf(error), printed.stderr));
  }
  if (child.exitCode !== 0) {
    const ending = child.signalCode ?? `exit code ${child.exitCode}`;
    throw pluginError(exec, `failed with ${ending}${aside(printed.stderr)}`);
  }
  const credential = parseCredential(printed.stdout);
  if (!credential) throw pluginError(exec, 'printed no credential');
  return credential;
}

function endWithProcess(child: ChildProcess): void {
  const kill = (): void => void child.kill();
  process.once('exit', kill);
  child.once('close', () => process.off('exit', kill));
}

/** A device login prints an address and a code, and then waits. */
function relayPrompts(child: ChildProcess, show: (text: string) => void): void {
  let unshown = '';
  child.stderr?.on('data', (text: string) => (unshown += text));
  const timer = setInterval(() => {
    if (unshown.trim()) show(unshown.trim());
    unshown = '';
  }, PROMPT_AFTER_MS).unref();
  child.once('close', () => clearInterval(timer));
}

function pluginEnv(
  exec: ExecEntry,
  cluster: ClusterEntry,
  env: NodeJS.ProcessEnv,
  interactive: boolean,
): NodeJS.ProcessEnv {
  const { extensions, ...address } = cluster;
  const config = extensions?.find(({ name }) => name === PLUGIN_EXTENSION)?.extension;
  return {
    ...env,
    ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value ?? ''])),
    KUBERNETES_EXEC_INFO: JSON.stringify({
      apiVersion: exec.apiVersion ?? DEFAULT_API_VERSION,
      kind: 'ExecCredential',
      spec: { interactive, cluster: exec.provideClusterInfo ? { ...address, config } : undefined },
    }),
  };
}

function parseCredential(output: string): Credential | null {
  const status = outputSchema.safeParse(jsonIn(output)).data?.status;
  if (!status) return null;
  const { token, clientCertificateData: cert, clientKeyData: key } = status;
  if (!token && !(cert && key)) return null;
  return {
    ...(token && { authorization: `Bearer ${token.trim()}` }),
    ...(cert && key && { certData: base64(cert), keyData: base64(key) }),
    // One with no expiry is good until the server rejects it.
    expiresAt: (Date.parse(status.expirationTimestamp ?? '') || Infinity) - EXPIRY_MARGIN_MS,
  };
}

function base64(pem: string): string {
  return Buffer.from(pem).toString('base64');
}

function describeFailure(exec: ExecEntry, code: string, stderr: string): string {
  if (code === 'ENOENT') return `is not installed${aside(exec.installHint ?? '')}`;
  if (code === 'EACCES') return 'is not executable';
  return code === 'ABORT_ERR' ? `did not finish in time${aside(stderr)}` : `could not start (${code})`;
}

function aside(text: string): string {
  const line = quotable(redact(text));
  return line ? ` (${line})` : '';
}

function pluginError(exec: ExecEntry, problem: string): Error {
  return new Error(`the credential plugin ${exec.command} ${problem}`);
}
