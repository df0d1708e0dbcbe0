import { onTestFinished } from 'vitest';
import { createClient } from '../../server/cluster/client';
import { loadCluster } from '../../server/cluster/kubeconfig';
import { observeCluster, type ObserveOptions } from '../../server/collect/observe-cluster';
import { Recorder } from '../../server/collect/testing/recorder';
import { createReacher } from '../../server/reach/reacher';
import type { Scenario } from '../scenarios';

/** Runs the collectors in this process, on the scenarios' namespaces, until the test ends. */
export function observe(
  kubeconfig: string,
  watched: Scenario[],
  options: Partial<ObserveOptions> = {},
): Recorder {
  const connection = loadCluster({ kubeconfig, env: {} as NodeJS.ProcessEnv });
  if (!connection) throw new Error(`${kubeconfig} names no cluster.`);
  const seen = new Recorder();
  const stop = new AbortController();
  const stopped = observeCluster({
    client: createClient(connection),
    reacher: createReacher(connection),
    namespaces: watched.map(({ namespace }) => namespace),
    all: false,
    metricsToken: null,
    emit: seen.emit,
    attention: () => 'urgent',
    signal: stop.signal,
    ...options,
  });
  onTestFinished(() => {
    stop.abort();
    return stopped;
  });
  return seen;
}
