import type { V1ObjectMeta } from '@kubernetes/client-node';
import type { Manager } from '../observations/rollout';
import type { Raw } from './raw';
import { workloadKind } from './kinds/registry';

type Metadata = Raw<V1ObjectMeta>;

/** The outermost tool wins: what Flux or Argo CD installs from a chart has Helm's marks too. */
export function managerOf(kind: string, metadata: Metadata): Manager | null {
  return olm(metadata) ?? flux(metadata) ?? argoCd(kind, metadata) ?? helm(metadata);
}

/** An annotation can hold anything, and these names end up in commands. */
function nameIn(text: string | undefined): string | undefined {
  return text !== undefined && /^[a-z\d][\w.-]{0,252}$/i.test(text) ? text : undefined;
}

function olm({ ownerReferences = [], labels = {} }: Metadata): Manager | null {
  const owner = ownerReferences.find(({ kind }) => kind === 'ClusterServiceVersion')?.name;
  const labelled = labels['olm.owner.kind'] === 'ClusterServiceVersion' ? labels['olm.owner'] : undefined;
  const clusterServiceVersion = nameIn(owner ?? labelled);
  return clusterServiceVersion ? { tool: 'olm', clusterServiceVersion } : null;
}

function flux({ labels = {}, namespace: own = '' }: Metadata): Manager | null {
  const prefixes = [
    ['HelmRelease', 'helm.toolkit.fluxcd.io'],
    ['Kustomization', 'kustomize.toolkit.fluxcd.io'],
  ] as const;
  for (const [kind, prefix] of prefixes) {
    const name = nameIn(labels[`${prefix}/name`]);
    if (name) return { tool: 'flux', kind, name, namespace: nameIn(labels[`${prefix}/namespace`]) ?? own };
  }
  return null;
}

function argoCd(kind: string, metadata: Metadata): Manager | null {
  const { annotations = {}, labels = {}, managedFields = [], namespace, name } = metadata;
  const [application, type, object] = annotations['argocd.argoproj.io/tracking-id']?.split(':') ?? [];
  // An operator may copy the annotation from its own resource, which is then the one that is tracked.
  const isOwn =
    type === `${workloadKind(kind)?.api.split('/')[2]}/${kind}` && object === `${namespace}/${name}`;
  // Nearly every chart sets its default label, so that counts only on what Argo CD has written.
  const isWritten = managedFields.some(({ manager }) =>
    /^argocd-(?:application-)?controller$/.test(manager ?? ''),
  );
  const labelled =
    labels['argocd.argoproj.io/instance'] ?? (isWritten ? labels['app.kubernetes.io/instance'] : undefined);
  const instance = nameIn(isOwn ? application : labelled);
  // An application outside Argo CD's namespace is marked NAMESPACE_NAME, and called NAMESPACE/NAME.
  return instance ? { tool: 'argocd', application: instance.replace('_', '/') } : null;
}

/** Its `managed-by` label proves no release: `helm template` writes that too. */
function helm({ annotations = {}, namespace: own = '' }: Metadata): Manager | null {
  const release = nameIn(annotations['meta.helm.sh/release-name']);
  const namespace = nameIn(annotations['meta.helm.sh/release-namespace']) ?? own;
  return release ? { tool: 'helm', release, namespace } : null;
}
