import { generateKeyPairSync } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { run } from '../sandbox/programs';
import { API_SERVER, BRIDGE_ADDRESS, labPath, pkiPath } from './layout';

// Our own configuration, because the system's adds extensions that differ between distributions.
const OPENSSL_CONFIG = `
[req]
distinguished_name = subject
[subject]
[authority]
basicConstraints = critical, CA:TRUE
keyUsage = critical, keyCertSign, digitalSignature
[server]
extendedKeyUsage = serverAuth
subjectAltName = IP:${BRIDGE_ADDRESS}, DNS:kubernetes.default.svc
[client]
extendedKeyUsage = clientAuth
`;

/** Creates the lab's keys, certificates and the administrator's kubeconfig. */
export async function createCredentials(): Promise<void> {
  mkdirSync(labPath('pki'), { recursive: true });
  writeFileSync(pkiPath('openssl.cnf'), OPENSSL_CONFIG);
  createKey('service-accounts');
  await createAuthority('ca');
  await createAuthority('front-proxy');
  await issue('server', '/CN=lab', 'server');
  await issue('admin', '/O=system:masters/CN=lab-admin', 'client');
  writeKubeconfig(labPath('admin.kubeconfig'), {
    'client-certificate-data': base64Of('admin.crt'),
    'client-key-data': base64Of('admin.key'),
  });
}

/** `route` replaces or adds to the fields of the cluster, to go some other way to the API server. */
export function writeKubeconfig(path: string, user: object, route: object = {}): void {
  const cluster = { server: API_SERVER, 'certificate-authority-data': base64Of('ca.crt'), ...route };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'lab', cluster }],
    users: [{ name: 'lab', user }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
    'current-context': 'lab',
  };
  writeFileSync(path, JSON.stringify(config, null, 2), { mode: 0o600 });
}

function base64Of(file: string): string {
  return readFileSync(pkiPath(file), 'base64');
}

function createKey(name: string): void {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(pkiPath(`${name}.key`), privateKey.export({ type: 'sec1', format: 'pem' }), { mode: 0o600 });
}

async function createAuthority(name: string): Promise<void> {
  createKey(name);
  await openssl(
    `req -x509 -config openssl.cnf -extensions authority -key ${name}.key -subj /CN=lab-${name} -days 30 -out ${name}.crt`,
  );
}

async function issue(name: string, subject: string, usage: 'server' | 'client'): Promise<void> {
  createKey(name);
  await openssl(`req -new -config openssl.cnf -key ${name}.key -subj ${subject} -out ${name}.csr`);
  await openssl(
    `x509 -req -in ${name}.csr -CA ca.crt -CAkey ca.key -CAcreateserial -extfile openssl.cnf -extensions ${usage} -days 30 -out ${name}.crt`,
  );
}

function openssl(words: string): Promise<string> {
  return run('openssl', words.split(' '), { cwd: labPath('pki') });
}
