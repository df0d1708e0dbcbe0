import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { Endpoint } from '../../lib/observations/facts';
import type { Route } from '../../lib/observations/observation';

export interface ApiRequest {
  /** Segments that come from the cluster must already be percent-encoded. */
  path: string;
  query?: Record<string, string | undefined>;
  accept?: string;
  /** Until the answer is complete, or for a stream until its headers. */
  timeoutMs?: number;
  signal: AbortSignal;
}

/** An answer's body, with its head. */
export type ApiResponse = Readable & Pick<IncomingMessage, 'statusCode' | 'headers'> & { socket?: Socket };

/** Reads one cluster. It can only GET. Failures are thrown as `ApiError`. */
export interface ClusterClient {
  /** The context's name, for the screen. */
  name: string;
  /** True when whyz runs as a pod of this cluster. */
  inCluster: boolean;
  /** In a pod, the user name of its account. */
  serviceAccount?: string;
  /** What a suggested command needs, to reach this cluster and not the current one. */
  kubectlFlags?: string[];
  json<Body>(request: ApiRequest): Promise<Body>;
  stream(request: ApiRequest): Promise<Readable>;
  /** Gives up the pooled connections, which may be dead, so that the next request makes a new one. */
  dropIdleConnections?(): void;
}

export interface PodTarget {
  namespace: string;
  name: string;
  uid: string;
  ip: string | null;
}

export interface PodRequest {
  pod: PodTarget;
  /** Its path may carry a query. */
  endpoint: Endpoint;
  /** The listener is known to be bound to the pod's loopback. */
  loopback?: boolean;
  /** Its process has only just started, so a refusal is no sign of a listener on loopback. */
  justStarted?: boolean;
  /** The metrics-only token. Never whyz's own credentials. */
  bearerToken?: string;
  timeoutMs: number;
  maxBytes: number;
  signal: AbortSignal;
}

export interface PodResponse {
  status: number;
  body: string;
  route: Route;
}

/** GETs from a pod by whichever route works. Failures are thrown as `PodUnreachable`. */
export interface PodReacher {
  get(request: PodRequest): Promise<PodResponse>;
  /** Drops what it remembers of a deleted pod. */
  forget(podUid: string): void;
}
