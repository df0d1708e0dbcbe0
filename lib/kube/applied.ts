import type { Manifest } from './manifest';
import type { V1PolicyRule, V1Role } from '@kubernetes/client-node';
import { isBuiltInGroup } from './built-in';
import type { Raw } from './raw';
import { grants } from './rbac';

type AnyObject = Manifest['object'];

/** Of the kinds that whyz looks up. The API server ignores a namespace on these. */
const clusterScoped =
  /^(?:Namespace|ClusterRole|ClusterRoleBinding|CustomResourceDefinition|\w+WebhookConfiguration)$/;
/** A custom resource may share the name of a built-in kind. */
const builtIn =
  /^(?:v1|(?:apps|(?:rbac\.authorization|apiextensions|admissionregistration)\.k8s\.io)\/v1\w*)$/;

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

  /** The rules of all its roles, if it has a Job that may act by them. */
  rulesOfJobs(): Raw<V1PolicyRule>[] {
    return this.manifests.some(({ object }) => object.kind === 'Job')
      ? this.roles().flatMap(({ rules = [] }) => rules)
      : [];
  }

  /** Something that may create the object, as a Certificate, a hook's Job or the holder of a role does. */
  makerOf(kind: string, name: string): string | null {
    const resource = `${kind.toLowerCase()}s`;
    const role = this.roles().find(
      ({ rules = [] }) =>
        rules.some((rule) => grants(rule, { verb: 'create', group: '', resource })) &&
        rules.some(({ resourceNames }) => resourceNames?.includes(name)),
    );
    const maker = this.manifests.find(({ object }) => mayMake(object, name))?.object;
    if (maker) return `${maker.kind} ${maker.metadata.name}`;
    return role ? `whatever has ${role.kind} ${role.metadata.name}` : null;
  }

  private roles(): (Raw<V1Role> & AnyObject)[] {
    const all = ['Role', 'ClusterRole'].flatMap((kind) => [...(this.byKind.get(kind)?.values() ?? [])]);
    return all.map(({ object }) => object as Raw<V1Role> & AnyObject);
  }
}

/** A label, or a reference that only reads it, is no sign. */
function mayMake(object: AnyObject, name: string): boolean {
  const { apiVersion, kind, metadata } = object;
  const [text, quoted] = [JSON.stringify(object), name.replace(/[^\w-]/g, '\\$&')];
  const has = (pattern: string): boolean => new RegExp(pattern, 'i').test(text);
  if (kind === 'Job' || kind === 'Pod')
    return has(`"(?:args|command)":\\[[^\\]]*[="\\s]${quoted}(?![\\w.-])`);
  if (kind === 'Service') return has(`secret-name":"${quoted}"`);
  const group = apiVersion.includes('/') ? (apiVersion.split('/')[0] ?? '') : '';
  if (isBuiltInGroup(group) || /Monitor$/.test(kind)) return false;
  // Operators name what they make after the object that asks for it.
  return (
    `${name}-`.startsWith(`${metadata.name}-`) || has(`(?:secret|target)\\w*":(?:\\{"name":)?"${quoted}"`)
  );
}

function stays({ isHook, object: { kind, metadata } }: Manifest): boolean {
  const isDeleted = metadata.annotations?.['helm.sh/hook-delete-policy']?.includes('hook-succeeded');
  return !isHook || (!isDeleted && kind !== 'Pod');
}
