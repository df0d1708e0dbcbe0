import type { KubernetesObject } from '@kubernetes/client-node';
import type { Lab } from '../../cluster/lab';
import { until } from '../../cluster/wait';

/** A workload in a known condition. It owns its namespace: give each its own to run them side by side. */
export interface Scenario {
  namespace: string;
  kind: 'Deployment' | 'DaemonSet';
  name: string;
  /** Resolves once the objects exist, not once the pods run. */
  install(lab: Lab): Promise<void>;
  /** Removes the fault, the way its owner would. */
  repair?(lab: Lab): Promise<void>;
  remove(lab: Lab): Promise<void>;
}

export type Repairable = Scenario & Required<Pick<Scenario, 'repair'>>;

export interface Identity {
  namespace: string;
  name: string;
}

export type Manifest = KubernetesObject & { apiVersion: string; kind: string } & Record<string, unknown>;

const isDefinition = (object: Manifest): boolean => object.kind === 'CustomResourceDefinition';

/** Applies the definitions first, since their resources are refused until they are served. */
export async function applyInOrder(lab: Lab, objects: Manifest[]): Promise<void> {
  const definitions = objects.filter(isDefinition);
  if (definitions.length > 0) {
    await lab.apply(definitions);
    const names = definitions.map((definition) => `crd/${definition.metadata?.name}`);
    // kubectl gives up at once on a definition so new that it has no conditions yet.
    await until('the definitions to be served', () =>
      lab.kubectl(['wait', '--for=condition=Established', '--timeout=20s', ...names]),
    );
  }
  await lab.apply(objects.filter((object) => !isDefinition(object)));
}

/**
 * A scenario that installs `objects`, in that order, into its namespace.
 * `addedLater` are objects that a repair may create, and that removal must not leave behind.
 */
export function scenarioOf(identity: Identity, objects: Manifest[], addedLater: Manifest[] = []): Scenario {
  const { namespace, name } = identity;
  const shared = namespace === 'default' || namespace.startsWith('kube-');
  const own: Manifest[] = shared
    ? []
    : [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }];
  const all = [...own, ...objects, ...addedLater];
  // Custom resources go with their definition, and cannot be named while it is missing.
  const groups = new Set(all.filter(isDefinition).map((definition) => groupDefinedBy(definition)));
  const removable = all.filter((object) => !groups.has(object.apiVersion.split('/')[0]));
  return {
    namespace,
    kind: 'Deployment',
    name,
    install: (lab) => applyInOrder(lab, [...own, ...objects]),
    remove: (lab) => lab.remove(removable.toReversed()),
  };
}

/** As `scenarioOf`, with a repair that applies `fix`. */
export function repairableOf(identity: Identity, objects: Manifest[], fix: Manifest[]): Repairable {
  const key = (object: Manifest): string => `${object.kind}/${object.metadata?.name}`;
  const installed = new Set(objects.map(key));
  const added = fix.filter((object) => !installed.has(key(object)));
  return { ...scenarioOf(identity, objects, added), repair: (lab) => applyInOrder(lab, fix) };
}

function groupDefinedBy(definition: Manifest): string | undefined {
  return definition.metadata?.name?.replace(/^[^.]+\./, '');
}
