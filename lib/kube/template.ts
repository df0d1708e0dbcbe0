import type {
  V1Container,
  V1EnvVarSource,
  V1PodSpec,
  V1Probe,
  V1Toleration,
  V1Volume,
} from '@kubernetes/client-node';
import type { TemplateField } from '../observations/rollout';
import { redact, redactArgs } from '../parse/redact';
import { commandLineOf } from './container';
import type { Raw } from './raw';

/** Stands for a text that may be secret, so it must be keyed: a plain hash lets a guess be checked. */
export type Digest = (text: string) => string;

/** `hidden` is the whole of a setting, where `value` leaves something out. */
type Setting = [what: string, value: string | undefined, hidden?: unknown];

const MAX_VALUE_LENGTH = 4096;

/** The settings of a pod template that can break a start, in words. */
export function templateFields(
  spec: Raw<V1PodSpec> | undefined,
  digest: Digest,
  annotations: Record<string, string> = {},
): TemplateField[] {
  if (!spec) return [];
  const fieldsOf = (container: string | null, settings: Setting[]): TemplateField[] =>
    settings.flatMap(([what, text, hidden]) => {
      if (!text) return [];
      const value = text.slice(0, MAX_VALUE_LENGTH);
      if (hidden === undefined && value === text) return { container, what, value };
      return { container, what, value, digest: digest(JSON.stringify([container, what, hidden ?? text])) };
    });
  const containers = [...(spec.initContainers ?? []), ...(spec.containers ?? [])];
  return [
    ...containers.flatMap((container) => fieldsOf(container.name, containerSettings(container))),
    ...fieldsOf(null, podSettings(spec)),
    // A checksum or restart annotation is often the only sign that its configuration changed.
    ...fieldsOf(
      null,
      Object.entries(annotations).map(([key, value]): Setting => [`annotation ${key}`, 'set', value]),
    ),
  ];
}

function containerSettings(container: Raw<V1Container>): Setting[] {
  const { image, env = [], envFrom = [], resources } = container;
  const words = commandLineOf(container);
  const shown = redactArgs(words).join(' ');
  const sources = envFrom.map(({ configMapRef, secretRef, prefix }) => {
    const source = secretRef ? `Secret ${secretRef.name}` : `ConfigMap ${configMapRef?.name}`;
    return `${source}${prefix ? ` as ${prefix}*` : ''}${optional(secretRef ?? configMapRef)}`;
  });
  const amounts = (bound: string, all: Record<string, string> = {}): Setting[] =>
    Object.entries(all).map(([resource, amount]) => [`${resource} ${bound}`, amount]);
  return [
    ['image', redact(image ?? '')],
    ['arguments', shown, shown === words.join(' ') ? undefined : words],
    ...env.map(({ name, value, valueFrom }): Setting => {
      if (valueFrom) return [`env ${name}`, variableSource(valueFrom)];
      return value ? [`env ${name}`, 'set', value] : [`env ${name}`, 'empty'];
    }),
    ['env from', sources.join(', ')],
    ...amounts('request', resources?.requests),
    ...amounts('limit', resources?.limits),
    probeSetting('startup', container.startupProbe),
    probeSetting('liveness', container.livenessProbe),
    probeSetting('readiness', container.readinessProbe),
  ];
}

function optional(reference: { optional?: boolean } | undefined): string {
  return reference?.optional ? ' (optional)' : '';
}

function variableSource(source: Raw<V1EnvVarSource>): string {
  const { secretKeyRef, configMapKeyRef, fieldRef, resourceFieldRef } = source;
  const keyed = secretKeyRef ?? configMapKeyRef;
  if (keyed)
    return `key ${keyed.key} of ${secretKeyRef ? 'Secret' : 'ConfigMap'} ${keyed.name}${optional(keyed)}`;
  const field = fieldRef?.fieldPath ?? resourceFieldRef?.resource;
  return field === undefined ? Object.keys(source).join() : `field ${field}`;
}

function probeSetting(kind: string, probe: Raw<V1Probe> | undefined): Setting {
  const what = `${kind} probe`;
  if (!probe) return [what, undefined];
  const { initialDelaySeconds = 0, periodSeconds = 10, timeoutSeconds = 1, failureThreshold = 3 } = probe;
  const timing = `delay ${initialDelaySeconds}s, period ${periodSeconds}s, timeout ${timeoutSeconds}s, fails after ${failureThreshold}`;
  // Headers are never shown, and a path or a command may be redacted.
  return [what, `${probeAction(probe)}, ${timing}`, probe];
}

function probeAction({ httpGet, tcpSocket, grpc, exec }: Raw<V1Probe>): string {
  if (httpGet)
    return redact(`${httpGet.scheme ?? 'HTTP'} ${httpGet.host ?? ''}:${httpGet.port}${httpGet.path ?? '/'}`);
  if (tcpSocket) return `TCP :${tcpSocket.port}`;
  if (grpc) return `gRPC :${grpc.port}`;
  return `run ${redactArgs(exec?.command ?? []).join(' ')}`;
}

function podSettings({
  serviceAccountName,
  volumes = [],
  nodeSelector = {},
  tolerations = [],
}: Raw<V1PodSpec>): Setting[] {
  const labels = Object.entries(nodeSelector).map(([key, value]) => `${key}=${value}`);
  return [
    ['service account', serviceAccountName || 'default'],
    ...volumes.map((volume): Setting => [`volume ${volume.name}`, volumeSource(volume), volume]),
    ['node selector', labels.sort().join(', ')],
    ['tolerations', tolerations.map(tolerationText).sort().join(', ')],
  ];
}

function volumeSource(volume: Raw<V1Volume>): string {
  const { configMap, secret, persistentVolumeClaim, hostPath, projected } = volume;
  if (configMap) return `ConfigMap ${configMap.name}${optional(configMap)}`;
  if (secret) return `Secret ${secret.secretName}${optional(secret)}`;
  if (persistentVolumeClaim) return `PersistentVolumeClaim ${persistentVolumeClaim.claimName}`;
  if (hostPath) return `host path ${redact(hostPath.path)}`;
  const parts = projected?.sources?.map((source) => {
    if (source.secret) return `Secret ${source.secret.name}`;
    return source.configMap ? `ConfigMap ${source.configMap.name}` : Object.keys(source).join();
  });
  // Of other kinds only the name: a driver's options can hold credentials.
  return parts?.join(', ') || (Object.keys(volume).find((key) => key !== 'name') ?? 'emptyDir');
}

function tolerationText({ key, value, effect, tolerationSeconds }: Raw<V1Toleration>): string {
  const limit = tolerationSeconds === undefined ? '' : ` for ${tolerationSeconds}s`;
  return `${key || 'every taint'}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}${limit}`;
}
