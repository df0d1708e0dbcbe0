import type { V1NodeList } from '@kubernetes/client-node';
import { join } from 'node:path';
import { ApiClient } from './api';
import { apiServerCommand, controllerManagerCommand, etcdCommand, schedulerCommand } from './control-plane';
import { createCredentials } from './credentials';
import { Daemons } from './daemons';
import { connectLab, type Lab } from './lab';
import { createNetwork } from './network';
import { DEFAULT_NODES } from './nodes';
import { PROJECT_ROOT } from './tools';
import { until } from './wait';

export interface RunningLab extends Lab {
  /** Ends the lab early. It ends with its sandbox in any case. */
  stop(): void;
  /** Ends the controller manager and the scheduler, so that objects stay as they are written. */
  stopReconciling(): void;
}

const START_TIMEOUT_MS = 120_000;

/** Starts the control plane and the node agent, and returns once pods can run. One lab fits in a sandbox. */
export async function startLab(): Promise<RunningLab> {
  await createCredentials();
  await createNetwork();
  const api = new ApiClient();
  const daemons = new Daemons();
  const waitFor = async (description: string, probe: () => Promise<unknown>): Promise<void> => {
    await until(description, () => daemons.firstFailure ?? probe(), START_TIMEOUT_MS);
    if (daemons.firstFailure) throw daemons.firstFailure;
  };

  try {
    daemons.start('etcd', etcdCommand());
    daemons.start('kube-apiserver', apiServerCommand());
    await waitFor('the API server', () => api.text('GET', '/readyz'));

    daemons.start('kube-controller-manager', controllerManagerCommand());
    daemons.start('kube-scheduler', schedulerCommand());
    daemons.start('node-agent', [
      process.execPath,
      '--import',
      'tsx',
      join(PROJECT_ROOT, 'lab/agent/main.ts'),
    ]);
    for (const node of DEFAULT_NODES) await api.create('/api/v1/nodes', node);
    await waitFor('the controller manager', () =>
      api.get('/api/v1/namespaces/default/serviceaccounts/default'),
    );
    await waitFor('the node agent', async () => {
      const { items } = await api.get<V1NodeList>('/api/v1/nodes');
      return items.every((node) => node.status?.conditions?.some(({ type }) => type === 'Ready'));
    });
  } catch (error) {
    daemons.stop();
    throw error;
  }
  return {
    ...connectLab(),
    stop: () => daemons.stop(),
    stopReconciling: () => daemons.stop(['kube-controller-manager', 'kube-scheduler']),
  };
}
