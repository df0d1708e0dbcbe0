import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { systemAuthorities } from '../cluster/system-authorities';
import type { NamedPrometheus } from '../prometheus/named';
import { reasonOf } from '../system/errors';
import type { SourceFlags } from './flags';
import { CommandError } from './invocation';

async function checked(flag: string, path: string, check: (text: string) => unknown): Promise<string> {
  try {
    const text = (await readFile(path, 'utf8')).trim();
    check(text);
    return text;
  } catch (error) {
    throw new CommandError(`Cannot read ${flag} ${path}: ${reasonOf(error)}.`);
  }
}

function checkToken(text: string): void {
  if (!/^[!-~]+$/.test(text)) throw new Error('it does not hold one token, in UTF-8');
}

function checkCertificate(text: string): unknown {
  if (!text.includes('-----BEGIN CERTIFICATE-----')) throw new Error('it holds no PEM certificate');
  return new X509Certificate(text);
}

/** Catches a mistake in the flags while someone is looking. */
export async function prometheusOf(flags: SourceFlags, env: NodeJS.ProcessEnv): Promise<NamedPrometheus> {
  const { prometheus: url, prometheusTokenFile: tokenFile, prometheusCaFile: caFile } = flags;
  if (!url) throw new CommandError('A token or a CA for Prometheus needs --prometheus.');
  if (tokenFile) await checked('--prometheus-token-file', tokenFile, checkToken);
  if (caFile)
    return { url, tokenFile, ca: [await checked('--prometheus-ca-file', caFile, checkCertificate)] };
  return { url, tokenFile, ca: url.protocol === 'https:' ? await systemAuthorities(env) : [] };
}
