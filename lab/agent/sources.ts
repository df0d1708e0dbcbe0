// The three places that environment variables and volumes take their values from.
import type { V1ConfigMap } from '@kubernetes/client-node';
import { isNotFound } from '../cluster/api';
import { BRIDGE_ADDRESS } from '../cluster/layout';
import type { PodContext } from './pod';

export type Values = Map<string, Buffer>;

/** The keys of a ConfigMap or Secret. Throws the kubelet's message when a required one is missing. */
export async function readValues(
  { api, pod }: PodContext,
  kind: 'configmap' | 'secret',
  { name = '', optional = false }: { name?: string; optional?: boolean },
): Promise<Values> {
  try {
    const path = `/api/v1/namespaces/${pod.metadata.namespace}/${kind}s/${name}`;
    const { data, binaryData } = await api.get<V1ConfigMap>(path);
    return new Map([...decode(data, kind === 'secret' ? 'base64' : 'utf8'), ...decode(binaryData, 'base64')]);
  } catch (error) {
    if (!isNotFound(error)) throw error;
    if (optional) return new Map();
    throw new Error(`${kind} "${name}" not found`, { cause: error });
  }
}

function decode(data: Record<string, string> | undefined, encoding: BufferEncoding): [string, Buffer][] {
  return Object.entries(data ?? {}).map(([key, value]) => [key, Buffer.from(value, encoding)]);
}

/** A field of the downward API. */
export function readField({ pod: { metadata, spec }, ip = '' }: PodContext, fieldPath: string): string {
  const [, group, key] = /^metadata\.(labels|annotations)(?:\['(.+)'\])?$/.exec(fieldPath) ?? [];
  if (group) {
    const entries = (group === 'labels' ? metadata.labels : metadata.annotations) ?? {};
    if (key) return entries[key] ?? '';
    return Object.entries(entries)
      .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
      .join('\n');
  }
  const fields: Record<string, string | undefined> = {
    'metadata.name': metadata.name,
    'metadata.namespace': metadata.namespace,
    'metadata.uid': metadata.uid,
    'spec.nodeName': spec.nodeName,
    'spec.serviceAccountName': spec.serviceAccountName,
    'status.podIP': ip,
    'status.podIPs': ip,
    'status.hostIP': BRIDGE_ADDRESS,
    'status.hostIPs': BRIDGE_ADDRESS,
  };
  return fields[fieldPath] ?? '';
}
