import * as z from 'zod';

export const text = z.string();
export const texts = z.array(text);
export const textMap = z.record(text, text);
export const intOrText = z.union([z.int(), text]);

/** Fields that whyz does not read pass unchecked. */
export function fields(required: z.ZodRawShape, optional: z.ZodRawShape = {}): z.ZodObject {
  return z.looseObject(optional).partial().extend(required);
}

export const selector = fields(
  {},
  {
    matchLabels: textMap,
    matchExpressions: z.array(fields({ key: text, operator: text }, { values: texts })),
  },
);

export const metadata = fields(
  {},
  {
    name: text,
    generateName: text,
    namespace: text,
    labels: textMap,
    annotations: textMap,
    ownerReferences: z.array(fields({ apiVersion: text, kind: text, name: text, uid: text })),
  },
);

const quantities = z.record(text, z.union([z.number(), text]).transform(String));
const reference = fields({}, { name: text, optional: z.boolean() });
const keyReference = reference.extend({ key: text });
const items = z.array(fields({ key: text, path: text }));
const projection = reference.extend({ items: items.optional() });

const probe = fields(
  {},
  {
    httpGet: fields(
      { port: intOrText },
      { path: text, host: text, scheme: text, httpHeaders: z.array(fields({ name: text })) },
    ),
    tcpSocket: fields({ port: intOrText }),
    grpc: fields({ port: z.int() }),
    exec: fields({}, { command: texts }),
    initialDelaySeconds: z.int(),
    periodSeconds: z.int(),
    timeoutSeconds: z.int(),
    failureThreshold: z.int(),
    successThreshold: z.int(),
    terminationGracePeriodSeconds: z.int(),
  },
);

const valueFrom = fields(
  {},
  {
    secretKeyRef: keyReference,
    configMapKeyRef: keyReference,
    fieldRef: fields({ fieldPath: text }),
    resourceFieldRef: fields({ resource: text }, { divisor: quantities.valueType }),
  },
);

const container = fields(
  { name: text },
  {
    image: text,
    command: texts,
    args: texts,
    restartPolicy: text,
    env: z.array(fields({ name: text }, { value: text, valueFrom })),
    envFrom: z.array(fields({}, { prefix: text, secretRef: reference, configMapRef: reference })),
    ports: z.array(fields({ containerPort: z.int() }, { name: text, protocol: text, hostPort: z.int() })),
    livenessProbe: probe,
    readinessProbe: probe,
    startupProbe: probe,
    resources: fields({}, { limits: quantities, requests: quantities }),
    volumeMounts: z.array(fields({ name: text, mountPath: text }, { subPath: text, readOnly: z.boolean() })),
  },
);

const volume = fields(
  { name: text },
  {
    secret: fields({}, { secretName: text, optional: z.boolean(), items }),
    configMap: projection,
    persistentVolumeClaim: fields({ claimName: text }),
    projected: fields({}, { sources: z.array(fields({}, { secret: projection, configMap: projection })) }),
  },
);

export const podSpec = fields(
  { containers: z.array(container) },
  {
    initContainers: z.array(container),
    volumes: z.array(volume),
    imagePullSecrets: z.array(reference),
    serviceAccountName: text,
    serviceAccount: text,
    automountServiceAccountToken: z.boolean(),
    hostNetwork: z.boolean(),
    nodeName: text,
    nodeSelector: textMap,
    restartPolicy: text,
    terminationGracePeriodSeconds: z.int(),
  },
);
