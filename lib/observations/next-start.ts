/** What a controller would meet if it started now, in the cluster as it is or with some manifests applied. */
import * as z from 'zod';
import { maybeText, texts } from './common';
import { container, settings } from './facts';

const spec = z.object({
  desired: z.number(),
  /** Null where it brings credentials of its own, or may. */
  serviceAccount: maybeText,
  /** As the pod template has them, so with no status. */
  containers: z.array(container),
  settings,
  /** `keeps-one`: some old pod stays until a new one is Ready. `stops-all`: all go before any comes. */
  strategy: z.enum(['keeps-one', 'stops-all', 'other']),
  /** The manifests hold this workload, and how they change it. */
  applied: z.object({ image: z.boolean(), settings: z.boolean() }).nullable(),
});

/** The namespaces in which it may do something. The empty text stands for all. Null is unknown. */
const scopes = texts.nullable();

/** Stands for a namespace that is not named. */
export const otherScope = '?';

const permission = z.object({
  group: z.string(),
  resource: z.string(),
  verb: z.string(),
  /** Without the manifests, and with them. */
  before: scopes,
  after: scopes,
  /** What the API server's authorizers said, where the roles allow it nowhere. */
  reviewed: z.boolean().nullable(),
});

const kind = z.object({
  /** As its log names it. */
  source: z.string(),
  /** Null when it is not known which API is meant. */
  permission: permission.nullable(),
  /** The versions in which the kind is served. Null is unknown. */
  servedBefore: texts.nullable(),
  servedAfter: texts.nullable(),
  /** Those that its CRD has and does not serve. */
  switchedOff: texts,
  /** Its objects at the last start and now. `created` counts those that are left of then. */
  growth: z.object({ then: z.number(), now: z.number(), basis: z.enum(['counted', 'created']) }).nullable(),
});

const reference = z.object({
  kind: z.enum(['Secret', 'ConfigMap', 'PersistentVolumeClaim', 'ServiceAccount']),
  name: z.string(),
  key: maybeText,
  /** The container whose environment refers to it, or else the volume. */
  container: maybeText,
  volume: maybeText,
});

export const nextStart = z.object({
  type: z.literal('next-start'),
  /** Null when the workload could not be read. */
  spec: spec.nullable(),
  kinds: z.array(kind),
  lease: permission.extend({ namespace: z.string(), name: z.string() }).nullable(),
  /** What its roles newly ask to watch in its own API group, and nothing provides. */
  unprovided: z.array(z.object({ group: z.string(), resource: z.string() })),
  /** Required, and not there. `lacks` says whether it is the object or only its key. */
  absent: z.array(reference.extend({ lacks: z.enum(['object', 'key']) })),
  /** The fail-closed webhooks that must admit its pods, and that only its own pods serve. */
  ownWebhooks: z.array(z.object({ kind: z.string(), configuration: z.string(), name: z.string() })),
  /** What could not be found out, as sentences. */
  unread: z.array(
    z.object({
      about: z.enum(['workload', 'rbac', 'discovery', 'references', 'counts', 'webhooks']),
      why: z.string(),
      /** It was no refusal, and another try may get an answer. */
      failed: z.boolean().optional(),
    }),
  ),
});

export type NextStart = z.infer<typeof nextStart>;
export type StartSpec = z.infer<typeof spec>;
export type PermissionFact = z.infer<typeof permission>;
export type KindFact = z.infer<typeof kind>;
export type Reference = z.infer<typeof reference>;
