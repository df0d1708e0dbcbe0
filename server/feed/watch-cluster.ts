import type { ConfiguredWorkload } from '../../lib/kube/configured';
import type { Observation, Route } from '../../lib/observations/observation';
import { createClient } from '../cluster/client';
import type { ClusterConnection } from '../cluster/kubeconfig';
import { createTokenApi } from '../cluster/token-api';
import { RateLimiter } from '../collect/rate-limiter';
import { observeCluster } from '../collect/observe-cluster';
import { MetricsToken, USUAL_ACCOUNT, type TokenSource } from '../examine/probes/metrics-token';
import { createReacher } from '../reach/reacher';
import { checkClock } from './clock-check';
import type { LiveFeed } from './live-feed';
import type { NamedPrometheus } from '../prometheus/named';
import type { ClusterClient } from '../cluster/contracts';

export interface ClusterWatch {
  connection: ClusterConnection;
  /** Empty for every namespace. */
  namespaces: string[];
  all: boolean;
  only?: { kind: string | null; name: string };
  config?: ConfiguredWorkload[];
  /** False forbids goroutine dumps. */
  stacks?: boolean;
  /** The caller stops at the end of the initial list. */
  oneOff?: boolean;
  /** Also looks for controllers among the workloads whose accounts have no roles. */
  withoutRoles?: boolean;
  /** Is given the client, whose requests count towards the same rate. */
  alongside?: (client: ClusterClient) => void;
  routes?: Route[];
  metricsToken?: TokenSource;
  prometheus?: NamedPrometheus;
  /** Told when only the context's namespace is watched. */
  onNarrowed?: (message: string) => void;
  onExamined?: (namespace: string) => void;
  /** Called once the feed has taken the observation in. */
  onObservation: (observation: Observation) => void;
  signal: AbortSignal;
}

/** Fills the feed from a cluster until the signal aborts. An outage is an observation, not an error. */
export function watchCluster(feed: LiveFeed, watch: ClusterWatch): Promise<void> {
  const { connection, routes, metricsToken, onObservation, alongside, ...scope } = watch;
  if (connection.kubectlFlags?.length) feed.nameContext(connection.name);
  const rateLimiter = new RateLimiter();
  const tokenSource =
    metricsToken ?? (connection.inCluster ? null : { account: USUAL_ACCOUNT, mayBeMissing: true as const });
  let clockCheck: Promise<void> | undefined;
  const emit = (observation: Observation): void => {
    feed.apply(observation);
    onObservation(observation);
    if (observation.type === 'connected') clockCheck ??= checkClock(connection, emit, watch.signal);
  };
  const client = rateLimiter.around(createClient(connection));
  alongside?.(client);
  return observeCluster({
    ...scope,
    metricsToken: tokenSource
      ? new MetricsToken(tokenSource, createTokenApi(connection, scope.signal))
      : null,
    prometheus: scope.prometheus ?? 'find',
    ownNamespace: connection.namespace,
    sleep: feed.sleep,
    client,
    reacher: createReacher(connection, { routes, admit: (signal) => rateLimiter.admitToPod(signal) }),
    attention: (key, podUid) => feed.attention(key, podUid),
    sample: (key) => feed.sample(key),
    questions: (key) => feed.questions(key),
    onDiscovering: (exists) => (feed.exists = exists),
    emit,
  });
}
