/** What manages a workload, and would undo a change made behind its back. */
export type Manager =
  | { tool: 'helm'; release: string; namespace: string }
  | { tool: 'argocd'; application: string }
  | { tool: 'flux'; kind: 'Kustomization' | 'HelmRelease'; name: string; namespace: string }
  | { tool: 'olm'; clusterServiceVersion: string };

export interface RolloutFact {
  generation: number;
  observedGeneration: number;
  /** Its pods of every revision, and those of them that are available. */
  total: number;
  available: number;
  paused: boolean;
  strategy: 'RollingUpdate' | 'Recreate' | 'OnDelete';
  /** A StatefulSet updates only the pods from this ordinal on. */
  partition: number;
  /** When a Deployment's Progressing condition was last updated: its deadline runs from there. */
  progressedAt: number | null;
  manager: Manager | null;
}

/** One setting of a pod template, in words. It never holds a secret value. */
export interface TemplateField {
  /** Null for a setting of the whole pod. */
  container: string | null;
  /** `image`, `arguments`, `env NAME`, `memory limit`, `liveness probe`, `service account`… */
  what: string;
  value: string;
  /** For a value that is not shown: a digest, which differs when the value does. */
  digest?: string;
}

/** A ReplicaSet or a ControllerRevision. */
export interface RevisionFact {
  /** Equal to its pods' `revision`. */
  hash: string;
  /** What `kubectl rollout undo --to-revision` takes. The highest is the one wanted now. */
  number: number;
  createdAt: number | null;
  fields: TemplateField[];
}

/** An admission webhook that the controller's pods serve, and that refuses writes when it does not answer. */
export interface WebhookFact {
  kind: 'ValidatingWebhookConfiguration' | 'MutatingWebhookConfiguration';
  configuration: string;
  name: string;
  /** `create and update of pods`, one for each rule. */
  writes: string[];
  /** Selectors or conditions narrow it. */
  narrowed: boolean;
}
