/** What a workload's spec says of its next start. */
import type {
  V1Container,
  V1Deployment,
  V1Pod,
  V1PodTemplateSpec,
  V1StatefulSet,
} from '@kubernetes/client-node';
import type { Reference, StartSpec } from '../observations/next-start';
import { parseSettings } from '../parse/settings';
import { commandLineOf, containerFacts } from './container';
import type { Raw } from './raw';

/** A workload of any kind, or a pod that is its own. */
export type AnyWorkload = Pick<Raw<V1Deployment>, 'metadata'> & {
  spec?: Partial<NonNullable<Raw<V1Deployment>['spec']> & NonNullable<Raw<V1StatefulSet>['spec']>>;
};

export function templateOf(kind: string, workload: AnyWorkload): Raw<V1PodTemplateSpec> {
  return kind === 'Pod' ? (workload as Raw<V1Pod>) : (workload.spec?.template ?? {});
}

function containersOf({ spec }: Raw<V1PodTemplateSpec>): Raw<V1Container>[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
}

function accountOf({ spec }: Raw<V1PodTemplateSpec>): string {
  return spec?.serviceAccountName || spec?.serviceAccount || 'default';
}

function isStatic({ metadata }: Raw<V1PodTemplateSpec>): boolean {
  return metadata?.annotations?.['kubernetes.io/config.mirror'] !== undefined;
}

function hasOwnCredentials(template: Raw<V1PodTemplateSpec>): boolean {
  const namesKubeconfig = (container: Raw<V1Container>): boolean =>
    commandLineOf(container).some((word) => /^--?[\w.-]*kube-?config(?:$|=.)/i.test(word)) ||
    (container.env ?? []).some(({ name }) => name === 'KUBECONFIG');
  return isStatic(template) || containersOf(template).some(namesKubeconfig);
}

/** A percentage is rounded down. */
function unavailablePods(limit: number | string, desired: number): number {
  return typeof limit === 'number' ? limit : Math.floor((Number.parseFloat(limit) * desired) / 100);
}

function strategyOf(kind: string, { spec }: AnyWorkload, desired: number): StartSpec['strategy'] {
  if (kind === 'StatefulSet')
    return spec?.updateStrategy?.type !== 'OnDelete' && desired > 1 ? 'keeps-one' : 'other';
  if (kind !== 'Deployment') return 'other';
  if (spec?.strategy?.type === 'Recreate') return 'stops-all';
  const { maxUnavailable = '25%', maxSurge = '25%' } = spec?.strategy?.rollingUpdate ?? {};
  // With no surge either, Kubernetes lets one pod go.
  const least = Number.parseFloat(String(maxSurge)) === 0 ? 1 : 0;
  return Math.max(least, unavailablePods(maxUnavailable, desired)) < desired ? 'keeps-one' : 'other';
}

function changesFrom(
  before: Raw<V1PodTemplateSpec>,
  after: Raw<V1PodTemplateSpec>,
): NonNullable<StartSpec['applied']> {
  const differs = (part: (container: Raw<V1Container>) => unknown): boolean =>
    JSON.stringify(containersOf(before).map(part)) !== JSON.stringify(containersOf(after).map(part));
  return {
    image: differs(({ image }) => image),
    settings: differs((each) => [
      commandLineOf(each),
      (each.env ?? []).map(({ name, value, valueFrom }) => [
        name,
        value || null,
        valueFrom?.configMapKeyRef?.key,
      ]),
      (each.envFrom ?? []).map(({ configMapRef }) => configMapRef?.name),
    ]),
  };
}

/** `live` is the workload in the cluster, and `applied` the one in the manifests. `pods` counts for a kind with no replicas. */
export function startSpecOf(
  kind: string,
  live: AnyWorkload | null,
  applied: AnyWorkload | null,
  pods: number,
): StartSpec {
  const workload = applied ?? live ?? {};
  const template = templateOf(kind, workload);
  const desired = workload.spec?.replicas ?? pods;
  const settingsOf = ({ metadata }: Pick<AnyWorkload, 'metadata'>): StartSpec['settings'] =>
    parseSettings(metadata?.annotations ?? {}).settings;
  return {
    desired,
    serviceAccount: hasOwnCredentials(template) ? null : accountOf(template),
    containers: containerFacts({ metadata: {}, spec: template.spec }),
    settings: { ...settingsOf(workload), ...settingsOf(template) },
    strategy: strategyOf(kind, workload, desired),
    applied: applied && changesFrom(templateOf(kind, live ?? {}), template),
  };
}

/** The objects without which its pod cannot start. */
export function referencesOf(kind: string, workload: AnyWorkload): Reference[] {
  const template = templateOf(kind, workload);
  if (isStatic(template)) return [];
  type Source = { name?: string; key?: string; optional?: boolean; items?: { key: string }[] };
  const required = (
    of: Reference['kind'],
    source: Source | undefined,
    place: Partial<Reference>,
  ): Reference[] => {
    if (!source?.name || source.optional) return [];
    const { name, key = null, items } = source;
    const keys = items?.length ? items.map((item) => item.key) : [key];
    return keys.map((each) => ({ kind: of, name, key: each, container: null, volume: null, ...place }));
  };
  const containers = containersOf(template);
  const ofEnvironment = containers.flatMap(({ name: container, env = [], envFrom = [] }) => [
    ...env.flatMap(({ valueFrom }) => [
      ...required('Secret', valueFrom?.secretKeyRef, { container }),
      ...required('ConfigMap', valueFrom?.configMapKeyRef, { container }),
    ]),
    ...envFrom.flatMap(({ secretRef, configMapRef }) => [
      ...required('Secret', secretRef, { container }),
      ...required('ConfigMap', configMapRef, { container }),
    ]),
  ]);
  // The kubelet skips a volume that no container mounts, though the scheduler still wants its claim.
  const mounted = new Set(
    containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name)),
  );
  const generated = new Set(workload.spec?.volumeClaimTemplates?.map(({ metadata }) => metadata?.name));
  const ofVolumes = (template.spec?.volumes ?? []).flatMap(
    ({ name: volume, secret, configMap, projected, persistentVolumeClaim }) => {
      if (generated.has(volume)) return [];
      const sources = [
        { configMap, secret: secret && { ...secret, name: secret.secretName } },
        ...(projected?.sources ?? []),
      ];
      return [
        ...required('PersistentVolumeClaim', { name: persistentVolumeClaim?.claimName }, { volume }),
        ...(mounted.has(volume) ? sources : []).flatMap((source) => [
          ...required('Secret', source.secret, { volume }),
          ...required('ConfigMap', source.configMap, { volume }),
        ]),
      ];
    },
  );
  // Kubernetes makes these two in every namespace.
  return [
    ...required('ServiceAccount', { name: accountOf(template) }, {}),
    ...ofVolumes,
    ...ofEnvironment,
  ].filter(
    ({ kind: of, name }) =>
      !['ServiceAccount default', 'ConfigMap kube-root-ca.crt'].includes(`${of} ${name}`),
  );
}
