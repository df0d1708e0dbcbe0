import type { Manifest } from './manifest';

type AnyObject = Manifest['object'];

/** Of the kinds that whyz looks up. The API server ignores a namespace on these. */
const clusterScoped =
  /^(?:Namespace|ClusterRole|ClusterRoleBinding|CustomResourceDefinition|\w+WebhookConfiguration)$/;
/** A custom resource may share the name of a built-in kind. */
const builtIn =
  /^(?:v1|(?:apps|(?:rbac\.authorization|apiextensions|admissionregistration)\.k8s\.io)\/v1\w*)$/;
/** They refer to Secrets, and make none. */
const makesNothing =
  /^(?:Deployment|DaemonSet|StatefulSet|(?:Cluster)?Role(?:Binding)?|ServiceAccount|Secret|ConfigMap|CustomResourceDefinition|\w+WebhookConfiguration|Ingress|Namespace)$/;

/** Objects that are about to be applied. What they leave out stays as it is in the cluster. */
export class Applied {
  private readonly byKind = new Map<string, Map<string, Manifest>>();

  constructor(
    private readonly manifests: Manifest[],
    defaultNamespace: string,
  ) {
    for (const manifest of manifests) {
      const { apiVersion, kind, metadata } = manifest.object;
      if (!builtIn.test(apiVersion)) continue;
      const namespace = clusterScoped.test(kind) ? undefined : metadata.namespace || defaultNamespace;
      const object = { ...manifest.object, metadata: { ...metadata, namespace } };
      const ofKind = this.byKind.get(kind) ?? new Map<string, Manifest>();
      this.byKind.set(kind, ofKind.set(`${namespace ?? ''}/${metadata.name}`, { ...manifest, object }));
    }
  }

  /** Without those that Helm deletes again once they have run. */
  all<Type = AnyObject>(...kinds: string[]): (Type & AnyObject)[] {
    return kinds
      .flatMap((kind) => [...(this.byKind.get(kind)?.values() ?? [])])
      .filter(stays)
      .map(({ object }) => object as Type & AnyObject);
  }

  find<Type = AnyObject>(kind: string, namespace: string | null, name: string): (Type & AnyObject) | null {
    const manifest = this.byKind.get(kind)?.get(`${namespace ?? ''}/${name}`);
    return manifest && stays(manifest) ? (manifest.object as Type & AnyObject) : null;
  }

  /** Something that names the object and may create it, as a Certificate or a hook's Job does. */
  makerOf(name: string): string | null {
    const named = new RegExp(`(?<![\\w.-])${name.replace(/[^\w-]/g, '\\$&')}(?![\\w.-])`);
    const mayMake = ({ object: { kind, metadata, ...rest } }: Manifest): boolean => {
      if (makesNothing.test(kind)) return false;
      if (kind === 'Service') return named.test(JSON.stringify(metadata.annotations ?? {}));
      return named.test(JSON.stringify([/Secret/.test(kind) && metadata.name, rest]));
    };
    const maker = this.manifests.find(mayMake)?.object;
    return maker ? `${maker.kind} ${maker.metadata.name}` : null;
  }
}

function stays({ isHook, object: { kind, metadata } }: Manifest): boolean {
  const isDeleted = metadata.annotations?.['helm.sh/hook-delete-policy']?.includes('hook-succeeded');
  return !isHook || (!isDeleted && kind !== 'Pod');
}
