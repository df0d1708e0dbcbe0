import { readFile, stat } from 'node:fs/promises';
import type { ClusterWatch } from '../feed/watch-cluster';
import { databasePath, defaultDataDir } from '../history/data-dir';
import { demoPath } from '../recording/demo';
import type { Recording } from '../recording/format';
import { narrowTo } from '../recording/narrow';
import { reasonOf } from '../system/errors';
import type { SourceFlags } from './flags';
import { CommandError, notify, type Invocation } from './invocation';
import type { HistoryScope } from '../history/scope';

export interface RecordedSource {
  kind: 'recording';
  recording: Recording;
  demo: boolean;
}

export interface ClusterSource {
  kind: 'cluster';
  scope: Omit<ClusterWatch, 'onObservation' | 'signal'>;
}

/** An hour, and room for the API server's clock. */
const SHORT_LIVED_MS = 65 * 60_000;

export const nothingConfigured = 'No cluster is configured (no --kubeconfig, KUBECONFIG or ~/.kube/config)';

/** What the flags and the environment point to, or null when that is nothing. */
export async function openSource(
  flags: SourceFlags,
  invocation: Invocation,
): Promise<RecordedSource | ClusterSource | null> {
  if (flags.demo || flags.replay) return openRecording(flags, invocation);

  const { kubeconfig, context, metricsAccount, metricsTokenFile, stacks } = flags;
  const config = flags.config ? await (await import('./config/read')).readConfig(flags.config) : [];
  if (metricsTokenFile) await checkTokenFile(metricsTokenFile, invocation);
  const namesPrometheus = flags.prometheus ?? flags.prometheusTokenFile ?? flags.prometheusCaFile;
  const prometheus = namesPrometheus
    ? await (await import('./prometheus')).prometheusOf(flags, invocation.env)
    : undefined;
  const { loadCluster } = await import('../cluster/kubeconfig');
  const connection = loadCluster({
    kubeconfig,
    context,
    env: invocation.env,
    hasTerminal: invocation.isInputTerminal,
    onPrompt: (message) => notify(invocation, message),
  });
  if (!connection) return null;
  await connection.prepare?.(invocation.signal);

  const [namespaces, all] = [flags.namespace ?? [], flags.all ?? false];
  const metricsToken = metricsAccount
    ? { account: metricsAccount }
    : metricsTokenFile
      ? { file: metricsTokenFile }
      : undefined;
  const onNarrowed = (message: string): void => notify(invocation, message);
  return {
    kind: 'cluster',
    scope: {
      connection,
      namespaces,
      all,
      config,
      stacks,
      metricsToken,
      prometheus,
      onNarrowed,
      routes: flags.reach,
    },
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

export function historyScopeOf({ scope: { connection, namespaces } }: ClusterSource): HistoryScope {
  const { name, kubectlFlags } = connection;
  return { cluster: name, namespaces, kubeContext: kubectlFlags?.length ? name : null };
}

/** The recording or bundle in `replay`, or else the demo. */
export async function openRecording(
  { replay, namespace = [] }: SourceFlags,
  invocation: Invocation,
): Promise<RecordedSource> {
  if (replay && (await (await import('./explain/read-path')).isBundle(replay))) {
    const bundle = await (await import('./explain/bundle-recording')).bundleRecording(replay, invocation);
    return { kind: 'recording', recording: narrowTo(bundle, namespace), demo: false };
  }
  const { readRecording } = await import('../recording/read');
  const path = replay ?? demoPath;
  const recording = await readRecording(path);
  if (recording.truncated) notify(invocation, `${path} is cut short. Playing it as far as it goes.`);
  return { kind: 'recording', recording: narrowTo(recording, namespace), demo: !replay };
}

/** The collectors read it again as it rotates; this only catches a mistake while someone is looking. */
async function checkTokenFile(path: string, invocation: Invocation): Promise<void> {
  let token: string;
  try {
    if (!(await stat(path)).isFile()) throw new Error('it is not a file');
    token = (await readFile(path, 'utf8')).trim();
    if (token === '') throw new Error('it is empty');
  } catch (error) {
    throw new CommandError(`Cannot read --metrics-token-file ${path}: ${reasonOf(error)}.`);
  }
  const { claimsOf, isMarkedForPods } = await import('../system/token-claims');
  const risks = [
    ...((claimsOf(token).exp ?? Infinity) * 1000 > Date.now() + SHORT_LIVED_MS ? ['lasts over an hour'] : []),
    ...(isMarkedForPods(token) ? [] : ["opens another whyz's /metrics"]),
  ];
  if (risks.length > 0)
    notify(
      invocation,
      `Pods are shown the token in ${path}, which ${risks.join(' and ')}. Prefer --metrics-account.`,
    );
}
