import type { Manifest } from './scenario';

export function plural(kind: string): string {
  const lower = kind.toLowerCase();
  if (/(s|x|ch|sh)$/.test(lower)) return `${lower}es`;
  return /[^aeiou]y$/.test(lower) ? `${lower.slice(0, -1)}ies` : `${lower}s`;
}

export function customResourceDefinition(group: string, kind: string): Manifest {
  const properties = {
    spec: { type: 'object', additionalProperties: { type: 'string' } },
    status: { type: 'object', properties: { observedGeneration: { type: 'integer', format: 'int64' } } },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural(kind)}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural: plural(kind), singular: kind.toLowerCase() },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          subresources: { status: {} },
          schema: { openAPIV3Schema: { type: 'object', properties } },
        },
      ],
    },
  };
}

export function customResources(group: string, kind: string, namespace: string, count: number): Manifest[] {
  return Array.from({ length: count }, (_, index) => ({
    apiVersion: `${group}/v1`,
    kind,
    metadata: { namespace, name: `${kind.toLowerCase()}-${String(index + 1).padStart(3, '0')}` },
    spec: { owner: namespace },
  }));
}
