import type { Goroutine } from '../parse/go-stack';
import type { RunRef } from './facts';

/** A refusal by the API server's authorizer. */
export interface Denial {
  user: string;
  verb: string;
  /** May carry a subresource: `pods/status`. */
  resource: string;
  group: string;
  /** Null at the cluster scope. */
  namespace: string | null;
}

/** Something too costly to collect for every pod, which the model asks for when it would help. */
export type Question =
  /** The run seems hung. It is dumped once. */
  | { type: 'stacks'; run: RunRef }
  /** How many objects of this kind, named as in a lane, are there? */
  | { type: 'object-count'; source: string }
  /** Is this allowed by now? */
  | { type: 'permission'; denial: Denial }
  /** Which pods on this node were waiting to start at some time between `from` and `to`? */
  | { type: 'waiting-pods'; node: string; from: number; to: number | null };

export interface WaitingPod {
  namespace: string;
  name: string;
  since: number;
  /** When its first container started; null while it still waits. */
  until: number | null;
  /** Its latest warning event, such as `FailedMount`. */
  warning: { reason: string; message: string; count: number } | null;
}

/** `unavailable` says why there is no answer. */
export type Answer =
  | { type: 'stacks'; run: RunRef; goroutines: Goroutine[]; total: number }
  | {
      type: 'object-count';
      source: string;
      count: number | null;
      unavailable: string | null;
      /** The API server has a kind of that name. */
      served?: boolean;
    }
  | {
      type: 'permission';
      denial: Denial;
      /** As far as RBAC objects tell. */
      allowed: boolean | null;
      /** The oldest binding that allows it, as `ClusterRoleBinding NAME`. */
      grantedBy: { binding: string; createdAt: number | null } | null;
      unavailable: string | null;
    }
  /** The 20 that waited longest, out of `total`. */
  | { type: 'waiting-pods'; node: string; pods: WaitingPod[]; total: number; unavailable: string | null };

export type AnswerOf<Type extends Answer['type']> = Extract<Answer, { type: Type }>;
