import type { PodRequest } from '../cluster/contracts';

export interface PodAnswer {
  status: number;
  body: string;
}

/** One way to a pod. It gets a checked request, whose signal also aborts when time is up. */
export type RouteGet = (request: PodRequest) => Promise<PodAnswer>;

/**
 * - `refused`, `timeout`, `too-large`, `garbage`: the route got to the pod, as far as can be told.
 * - `forbidden`: whyz lacks the route's permission.
 * - `dead`: the network does not carry this route to this pod.
 * - `unavailable`: it failed for a reason that may be gone in a second.
 */
export type RouteFailureKind =
  'refused' | 'timeout' | 'too-large' | 'garbage' | 'forbidden' | 'dead' | 'unavailable';

/** Why one route failed. The reacher words the error that callers see. */
export class RouteFailure extends Error {
  constructor(
    readonly kind: RouteFailureKind,
    detail = '',
  ) {
    super(detail);
  }
}
