import { readFile, stat } from 'node:fs/promises';
import type { ClusterWatch } from '../feed/watch-cluster';
import { databasePath, defaultDataDir } from '../history/place';
import { demoPath } from '../recording/demo';
import type { Recording } from '../recording/format';
import { narrowTo } from '../recording/narrow';
import { reasonOf } from '../system/errors';
import type { SourceFlags } from './flags';
import { CommandError, notify, type Invocation } from './invocation';

export interface RecordedSource {
  kind: 'recording';
  recording: Recording;
  demo: boolean;
}

export interface ClusterSource {
  kind: 'cluster';
  scope: Omit<ClusterWatch, 'onObservation' | 'signal'>;
}

export const nothingConfigured = 'No cluster is configured (no --kubeconfig, KUBECONFIG or ~/.kube/config)';

/** What the flags and the environment point to, or null when that is nothing. */
export async function openSource(
  flags: SourceFlags,
  invocation: Invocation,
): Promise<RecordedSource | ClusterSource | null> {
  if (flags.demo || flags.replay) return openRecording(flags, invocation);

  const { kubeconfig, context, metricsTokenFile, stacks } = flags;
  const config = flags.config ? await (await import('./config/read')).readConfig(flags.config) : [];
  if (metricsTokenFile) await checkTokenFile(metricsTokenFile);
  const { loadCluster } = await import('../cluster/kubeconfig');
  const connection = loadCluster({
    kubeconfig,
    context,
    env: invocation.env,
    onPrompt: (message) => notify(invocation, message),
  });
  if (!connection) return null;
  await connection.prepare?.();

  const [namespaces, all] = [flags.namespace ?? [], flags.all ?? false];
  return {
    kind: 'cluster',
    scope: { connection, namespaces, all, config, stacks, metricsTokenFile, routes: flags.reach },
  };
}

/** Where the cluster's history is kept, or null when there is no folder for it. */
export function historyPathOf(
  { scope }: ClusterSource,
  flags: { dataDir?: string },
  { env }: Invocation,
): string | null {
  const dataDir = flags.dataDir ?? defaultDataDir(env);
  return dataDir === null ? null : databasePath(dataDir, scope.connection);
}

/** The file in `replay`, or else the demo. */
export async function openRecording(
  { replay, namespace = [] }: SourceFlags,
  invocation: Invocation,
): Promise<RecordedSource> {
  const { readRecording } = await import('../recording/read');
  const path = replay ?? demoPath;
  const recording = await readRecording(path);
  if (recording.truncated) notify(invocation, `${path} is cut short. Playing it as far as it goes.`);
  return { kind: 'recording', recording: narrowTo(recording, namespace), demo: !replay };
}

/** The collectors read it again as it rotates; this only catches a mistake while someone is looking. */
async function checkTokenFile(path: string): Promise<void> {
  try {
    if (!(await stat(path)).isFile()) throw new Error('it is not a file');
    if ((await readFile(path, 'utf8')).trim() === '') throw new Error('it is empty');
  } catch (error) {
    throw new CommandError(`Cannot read --metrics-token-file ${path}: ${reasonOf(error)}.`);
  }
}
