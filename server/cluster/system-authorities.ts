import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';

/** What kubectl trusts where no authority is named, and what Node does. Node 20 reads no system store. */
export async function systemAuthorities(env: NodeJS.ProcessEnv): Promise<string[]> {
  const { systemCertsAsync } = await import('system-ca');
  // A machine may have no store, and Node has warned at its start of a file that it cannot read.
  const system = await systemCertsAsync({ env }).catch(() => []);
  const extra = await readFile(env.NODE_EXTRA_CA_CERTS ?? '', 'utf8').catch(() => []);
  return [...new Set([rootCertificates, system, extra].flat())];
}
