import type { V1KeyToPath, V1Volume, V1VolumeProjection } from '@kubernetes/client-node';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { labPath, pkiPath } from '../cluster/layout';
import { messageOf } from '../sandbox/programs';
import type { PodContext } from './pod';
import { readField, readValues, type Values } from './sources';

/** Where a volume's content lies. Each node has a folder of its own that stands for its filesystem. */
export function volumePath(context: PodContext, volume: V1Volume): string {
  const claim = volume.persistentVolumeClaim?.claimName;
  if (claim) return labPath('claims', context.pod.metadata.namespace, claim);
  if (!volume.hostPath) return context.path('volumes', volume.name);
  const path = resolve('/', volume.hostPath.path);
  return path.startsWith(`${labPath()}/`) ? path : labPath('nodes', context.pod.spec.nodeName, path);
}

/** Creates or refreshes every volume. Returns the kubelet's message for each that fails. */
export async function setUpVolumes(context: PodContext): Promise<string[]> {
  const failures: string[] = [];
  for (const volume of context.isScripted ? [] : (context.pod.spec.volumes ?? [])) {
    try {
      await setUpVolume(context, volume);
    } catch (error) {
      failures.push(mountFailure(volume, messageOf(error)));
    }
  }
  return failures;
}

/** The kubelet reads a pod's ConfigMaps and Secrets only once the pod may have a network. Until then, these fail. */
export function unregisteredVolumes({ pod }: PodContext): string[] {
  return (pod.spec.volumes ?? []).flatMap((volume) => {
    const [source] = projectionsOf(volume).flatMap(({ configMap, secret }) => configMap ?? secret ?? []);
    return source
      ? mountFailure(volume, `object "${pod.metadata.namespace}"/"${source.name}" not registered`)
      : [];
  });
}

function mountFailure(volume: V1Volume, cause: string): string {
  return `MountVolume.SetUp failed for volume "${volume.name}" : ${cause}`;
}

/** Volumes of our making, which a container cannot write to. */
export function isProjected(volume: V1Volume): boolean {
  return projectionsOf(volume).length > 0;
}

async function setUpVolume(context: PodContext, volume: V1Volume): Promise<void> {
  const folder = volumePath(context, volume);
  if (volume.hostPath) return setUpHostPath(folder, volume.hostPath);
  mkdirSync(folder, { recursive: true });
  if (!isProjected(volume)) return;

  const files: Values = new Map();
  for (const projection of projectionsOf(volume)) {
    for (const [path, content] of await project(context, projection)) files.set(join(folder, path), content);
  }
  for (const entry of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const path = join(folder, entry);
    if (!files.has(path) && statSync(path).isFile()) rmSync(path);
  }
  for (const [path, content] of files) {
    if (existsSync(path) && readFileSync(path).equals(content)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}

function setUpHostPath(target: string, { path, type = '' }: { path: string; type?: string }): void {
  if (existsSync(target)) return;
  if (type === '' || type === 'DirectoryOrCreate') return void mkdirSync(target, { recursive: true });
  if (type !== 'FileOrCreate')
    throw new Error(`hostPath type check failed: ${path} is not a ${type.toLowerCase()}`);
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, '');
}

function projectionsOf({ projected, configMap, secret, downwardAPI }: V1Volume): V1VolumeProjection[] {
  if (configMap) return [{ configMap }];
  if (secret) return [{ secret: { ...secret, name: secret.secretName } }];
  if (downwardAPI) return [{ downwardAPI }];
  return projected?.sources ?? [];
}

async function project(context: PodContext, projection: V1VolumeProjection): Promise<Values> {
  const { configMap, secret, downwardAPI, serviceAccountToken: token } = projection;
  // Read from disk, because the ConfigMap reaches a new namespace a moment after its first pod can.
  if (configMap?.name === 'kube-root-ca.crt') return new Map([['ca.crt', readFileSync(pkiPath('ca.crt'))]]);
  if (configMap) return select(await readValues(context, 'configmap', configMap), configMap, 'config');
  if (secret) return select(await readValues(context, 'secret', secret), secret, 'secret');
  if (token) return new Map([[token.path, await tokenFor(context, token.audience)]]);
  return new Map(
    (downwardAPI?.items ?? []).map(({ path, fieldRef }) => [
      path,
      Buffer.from(readField(context, fieldRef?.fieldPath ?? '')),
    ]),
  );
}

function select(values: Values, source: { items?: V1KeyToPath[]; optional?: boolean }, noun: string): Values {
  if (!source.items) return values;
  const selected: Values = new Map();
  for (const { key, path } of source.items) {
    const value = values.get(key);
    if (value) selected.set(path, value);
    else if (!source.optional) throw new Error(`references non-existent ${noun} key: ${key}`);
  }
  return selected;
}

const TOKEN_SECONDS = 7 * 24 * 3600;
const tokens = new WeakMap<PodContext, Values>();

/** One token for the pod's whole life, bound to it. */
async function tokenFor(context: PodContext, audience = ''): Promise<Buffer> {
  const issued = tokens.get(context) ?? new Map<string, Buffer>();
  tokens.set(context, issued);
  const known = issued.get(audience);
  if (known) return known;

  const { name, namespace, uid } = context.pod.metadata;
  const { status } = await context.api.create<{ status: { token: string } }>(
    `/api/v1/namespaces/${namespace}/serviceaccounts/${context.pod.spec.serviceAccountName}/token`,
    {
      spec: {
        audiences: audience ? [audience] : [],
        expirationSeconds: TOKEN_SECONDS,
        boundObjectRef: { apiVersion: 'v1', kind: 'Pod', name, uid },
      },
    },
  );
  const token = Buffer.from(status.token);
  issued.set(audience, token);
  return token;
}
