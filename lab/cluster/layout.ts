import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateDir } from '../sandbox/sandbox';

// Every lab has a network namespace to itself, so addresses and ports can be fixed.
export const BRIDGE = 'lab0';
export const BRIDGE_ADDRESS = '10.244.0.1';
/** The lower half of 10.244.0.0/16 is on the bridge; the upper half is for scripted pods. */
export const BRIDGE_PREFIX_LENGTH = 17;
export const SCRIPTED_RANGE = '10.244.128.0/17';
export const API_PORT = 6443;
export const KUBELET_PORT = 10250;
export const API_SERVER = `https://${BRIDGE_ADDRESS}:${API_PORT}`;

/** The node agent serves every Node on which this label is "true". */
export const AGENT_LABEL = 'lab.whyz/agent';

/** The node agent does not watch a pod that has this label. */
export const BULK_LABEL = 'lab.whyz/bulk';

export function labPath(...parts: string[]): string {
  return join(privateDir(), 'lab', ...parts);
}

export function pkiPath(file: string): string {
  return labPath('pki', file);
}

/** What a TLS peer needs, to trust the lab's authority and be known as its server or its administrator. */
export function tlsOf(name: 'server' | 'admin'): { ca: Buffer; cert: Buffer; key: Buffer } {
  const read = (file: string): Buffer => readFileSync(pkiPath(file));
  return { ca: read('ca.crt'), cert: read(`${name}.crt`), key: read(`${name}.key`) };
}
