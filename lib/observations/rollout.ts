import * as z from 'zod';
import { maybeText, maybeTime, texts } from './common';

/** What manages a workload, and would undo a change made behind its back. */
const manager = z.discriminatedUnion('tool', [
  z.object({ tool: z.literal('helm'), release: z.string(), namespace: z.string() }),
  z.object({ tool: z.literal('argocd'), application: z.string() }),
  z.object({
    tool: z.literal('flux'),
    kind: z.enum(['Kustomization', 'HelmRelease']),
    name: z.string(),
    namespace: z.string(),
  }),
  z.object({ tool: z.literal('olm'), clusterServiceVersion: z.string() }),
]);

export const rollout = z.object({
  generation: z.number(),
  observedGeneration: z.number(),
  /** Its pods of every revision, and those of them that are available. */
  total: z.number(),
  available: z.number(),
  paused: z.boolean(),
  strategy: z.enum(['RollingUpdate', 'Recreate', 'OnDelete']),
  /** A StatefulSet updates only the pods from this ordinal on. */
  partition: z.number(),
  /** When a Deployment's Progressing condition was last updated: its deadline runs from there. */
  progressedAt: maybeTime,
  manager: manager.nullable(),
});

/** One setting of a pod template, in words. It never holds a secret value. */
const templateField = z.object({
  /** Null for a setting of the whole pod. */
  container: maybeText,
  /** `image`, `arguments`, `env NAME`, `memory limit`, `liveness probe`, `service account`… */
  what: z.string(),
  value: z.string(),
  /** For a value that is not shown: a digest, which differs when the value does. */
  digest: z.string().optional(),
});

/** A ReplicaSet or a ControllerRevision. */
export const revision = z.object({
  /** Equal to its pods' `revision`. */
  hash: z.string(),
  /** What `kubectl rollout undo --to-revision` takes. The highest is the one wanted now. */
  number: z.number(),
  createdAt: maybeTime,
  fields: z.array(templateField),
});

/** An admission webhook that the controller's pods serve, and that refuses writes when it does not answer. */
export const webhook = z.object({
  kind: z.enum(['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration']),
  configuration: z.string(),
  name: z.string(),
  /** `create and update of pods`, one for each rule. */
  writes: texts,
  /** Selectors or conditions narrow it. */
  narrowed: z.boolean(),
});

export type Manager = z.infer<typeof manager>;
export type RolloutFact = z.infer<typeof rollout>;
export type TemplateField = z.infer<typeof templateField>;
export type RevisionFact = z.infer<typeof revision>;
export type WebhookFact = z.infer<typeof webhook>;
