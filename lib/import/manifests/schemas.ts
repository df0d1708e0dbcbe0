import * as z from 'zod';
import { fields, intOrText, metadata, podSpec, selector, text, textMap, texts } from './pod-schema';

const strategy = fields(
  {},
  {
    type: text,
    rollingUpdate: fields({}, { maxSurge: intOrText, maxUnavailable: intOrText, partition: z.int() }),
  },
);

const workload = fields({
  spec: fields(
    { selector, template: fields({ spec: podSpec }, { metadata }) },
    {
      replicas: z.int(),
      strategy,
      updateStrategy: strategy,
      paused: z.boolean(),
      minReadySeconds: z.int(),
      progressDeadlineSeconds: z.int(),
      volumeClaimTemplates: z.array(fields({}, { metadata })),
    },
  ),
});

const role = fields(
  {},
  {
    rules: z.array(
      fields(
        { verbs: texts },
        { apiGroups: texts, resources: texts, resourceNames: texts, nonResourceURLs: texts },
      ),
    ),
    aggregationRule: fields({}, { clusterRoleSelectors: z.array(selector) }),
  },
);

const binding = fields(
  { roleRef: fields({ apiGroup: text.default('rbac.authorization.k8s.io'), kind: text, name: text }) },
  { subjects: z.array(fields({ kind: text, name: text }, { namespace: text, apiGroup: text })) },
);

const servicePort = fields({ port: z.int() }, { name: text, targetPort: intOrText });
const serviceSpec = fields(
  {},
  { type: text, selector: textMap, ports: z.array(servicePort), publishNotReadyAddresses: z.boolean() },
);

const definition = fields({
  spec: fields({
    group: text,
    scope: text,
    names: fields({ kind: text, plural: text }, { singular: text, listKind: text, shortNames: texts }),
    // Not loose: a version's schema is nearly all of a bundle's size.
    versions: z.array(
      z.object({ name: text, served: z.boolean().default(false), storage: z.boolean().default(false) }),
    ),
  }),
});

const webhook = fields(
  {
    name: text,
    clientConfig: fields(
      {},
      { url: text, service: fields({ name: text, namespace: text }, { path: text, port: z.int() }) },
    ),
  },
  {
    failurePolicy: text,
    rules: z.array(
      fields({}, { apiGroups: texts, apiVersions: texts, operations: texts, resources: texts, scope: text }),
    ),
    namespaceSelector: selector,
    objectSelector: selector,
    matchConditions: z.array(fields({ name: text, expression: text })),
  },
);
const webhooks = fields({}, { webhooks: z.array(webhook) });

const keysOnly = z
  .record(
    text,
    text.transform(() => ''),
  )
  .optional();
/** Others, such as kubectl's last applied configuration, may repeat the content. */
const harmlessAnnotation = /^(?:helm\.sh\/|kubernetes\.io\/service-account\.name$)/;
const blankAnnotations = textMap.transform((all) =>
  Object.fromEntries(
    Object.entries(all).map(([key, value]) => [key, harmlessAnnotation.test(key) ? value : '']),
  ),
);
/** Not loose: a key that is indented too little would keep its value. */
const secret = z.object({
  metadata: z.object({ ...metadata.shape, annotations: blankAnnotations.optional() }),
  type: text.optional(),
  data: keysOnly,
  stringData: keysOnly,
});

function withMetadata(schema: z.ZodObject): z.ZodObject {
  return schema.extend({ metadata });
}

/** For the kinds that whyz knows only by name. */
export const anyObject = withMetadata(fields({}));

const byKind = new Map<string, z.ZodObject>([
  ['/Secret', secret],
  ...Object.entries({
    '/ConfigMap': fields({}, { data: textMap, binaryData: textMap }),
    '/Namespace': fields({}),
    '/PersistentVolumeClaim': fields({}),
    '/Pod': fields({ spec: podSpec }),
    '/Service': fields({}, { spec: serviceSpec }),
    '/ServiceAccount': fields({}),
    'admissionregistration.k8s.io/MutatingWebhookConfiguration': webhooks,
    'admissionregistration.k8s.io/ValidatingWebhookConfiguration': webhooks,
    'apiextensions.k8s.io/CustomResourceDefinition': definition,
    'apps/DaemonSet': workload,
    'apps/Deployment': workload,
    'apps/StatefulSet': workload,
    'rbac.authorization.k8s.io/ClusterRole': role,
    'rbac.authorization.k8s.io/ClusterRoleBinding': binding,
    'rbac.authorization.k8s.io/Role': role,
    'rbac.authorization.k8s.io/RoleBinding': binding,
  }).map(([key, schema]) => [key, withMetadata(schema)] as const),
]);

/** The group counts: Knative's Service is not the core one. */
function keyOf(apiVersion: string, kind: string): string {
  return `${apiVersion.includes('/') ? apiVersion.split('/')[0] : ''}/${kind}`;
}

export function schemaOf(apiVersion: string, kind: string): z.ZodObject | null {
  return byKind.get(keyOf(apiVersion, kind)) ?? null;
}

/** The kind that was meant, when only letter case or stray marks differ. It must not pass for an unknown one. */
export function meantKind(apiVersion: string, kind: string): string | null {
  const typed = keyOf(apiVersion, kind.normalize('NFKC').replace(/\W/g, '')).toLowerCase();
  return [...byKind.keys()].find((key) => key.toLowerCase() === typed)?.split('/')[1] ?? null;
}
