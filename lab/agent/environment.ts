import type { V1Container, V1EnvVarSource } from '@kubernetes/client-node';
import { API_PORT, BRIDGE_ADDRESS } from '../cluster/layout';
import type { PodContext } from './pod';
import { hostnameOf } from './pod-network';
import { readField, readValues } from './sources';

export type Environment = Map<string, string>;

/** Throws what the kubelet reports as CreateContainerConfigError. */
export async function buildEnvironment(context: PodContext, container: V1Container): Promise<Environment> {
  const env: Environment = new Map([
    ['PATH', '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'],
    ['HOME', '/root'],
    ['HOSTNAME', hostnameOf(context)],
    ['KUBERNETES_SERVICE_HOST', BRIDGE_ADDRESS],
    ['KUBERNETES_SERVICE_PORT', String(API_PORT)],
  ]);
  for (const { configMapRef, secretRef, prefix = '' } of container.envFrom ?? []) {
    const values = await readValues(
      context,
      secretRef ? 'secret' : 'configmap',
      secretRef ?? configMapRef ?? {},
    );
    for (const [key, value] of values) env.set(prefix + key, value.toString());
  }
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    const resolved = valueFrom ? await resolve(context, valueFrom) : expand(value, env);
    if (resolved !== undefined) env.set(name, resolved);
  }
  return env;
}

/** Replaces `$(NAME)`. An unknown name stays as written, and `$$` is a literal dollar. */
export function expand(text: string, env: Environment): string {
  return text.replace(/\$\$|\$\(([^)]+)\)/g, (whole, name?: string) =>
    name ? (env.get(name) ?? whole) : '$',
  );
}

async function resolve(context: PodContext, source: V1EnvVarSource): Promise<string | undefined> {
  if (source.fieldRef) return readField(context, source.fieldRef.fieldPath);
  const reference = source.secretKeyRef ?? source.configMapKeyRef;
  if (!reference) return undefined;
  const values = await readValues(context, source.secretKeyRef ? 'secret' : 'configmap', reference);
  const value = values.get(reference.key);
  if (value || reference.optional) return value?.toString();
  const owner = `${source.secretKeyRef ? 'Secret' : 'ConfigMap'} ${context.pod.metadata.namespace}/${reference.name}`;
  throw new Error(`couldn't find key ${reference.key} in ${owner}`);
}
