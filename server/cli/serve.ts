import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Observation } from '../../lib/observations/observation';
import { oneLine } from '../../lib/text/clean';
import type { Feed } from '../feed/feed';
import { LiveFeed } from '../feed/live-feed';
import { Player } from '../feed/player';
import { HistoryWriter } from '../history/writer';
import { Assets } from '../http/assets';
import { startServer, type RunningServer, type ServerOptions } from '../http/server';
import { codeOf, reasonOf } from '../system/errors';
import { keepHeapSmall } from '../system/heap';
import type { OwnLogLevel } from '../system/log';
import type { ServeFlags } from './flags';
import { announce, CommandError, exitCodes, notify, type Invocation } from './invocation';
import { checkListenFlags, defaultPort } from './listen-flags';
import { accessOptions, type AccessOptions } from './serve-access';
import {
  historyPathOf,
  historyScopeOf,
  nothingConfigured,
  openRecording,
  openSource,
  type ClusterSource,
  type RecordedSource,
} from './source';
import type { ClusterClient } from '../cluster/contracts';

/** The build puts the UI beside the bundle. */
const uiFolder = fileURLToPath(new URL('./ui/', import.meta.url));

/** Serves the dashboard until the process is asked to stop. */
export async function serve(flags: ServeFlags, invocation: Invocation): Promise<number> {
  checkListenFlags(flags);
  const opened = await openSource(flags, invocation);
  const historyPath = opened?.kind === 'cluster' ? historyPathOf(opened, flags, invocation) : null;
  const access = accessOptions(flags, opened, historyPath, invocation.signal, withoutRepeats(invocation));
  const source = opened ?? (await fallBackToDemo(invocation));
  if (source.kind === 'recording')
    return serveFeed(new Player(source.recording, source.demo), source, access, flags, invocation);

  keepHeapSmall(invocation.signal);
  const writer = await HistoryWriter.start({
    path: historyPath,
    ...historyScopeOf(source),
    warn: (message) => notify(invocation, message),
  });
  try {
    return await serveFeed(writer.feed, source, access, flags, invocation);
  } finally {
    await writer.close();
  }
}

async function serveFeed(
  feed: Feed,
  source: RecordedSource | ClusterSource,
  access: AccessOptions,
  flags: ServeFlags,
  invocation: Invocation,
): Promise<number> {
  const { signal } = invocation;
  const notifyOnce = withoutRepeats(invocation);
  const assets = new Assets(uiFolder, access.basePath ?? '');
  const onError = (error: unknown): void => notifyOnce(`Internal error: ${reasonOf(error)}`, 'error');

  const server = await listen({ feed, assets, ...access, onError }, flags.port, invocation);
  try {
    if (!assets.isBuilt)
      notify(invocation, 'The UI is not built, so only the API is served. Run: npm run build');
    announce(invocation, activityOf(source), server.url);
    if (source.kind === 'cluster' && feed instanceof LiveFeed) {
      const { watchCluster } = await import('../feed/watch-cluster');
      const onObservation = outageReporter(notifyOnce);
      const { keepCheckingRestarts } = await import('../check/check-restarts');
      const alongside = (client: ClusterClient): void =>
        void keepCheckingRestarts(feed, client, source.scope.connection, signal, onError);
      await watchCluster(feed, { ...source.scope, signal, onObservation, alongside });
    }
    if (!signal.aborted) await once(signal, 'abort');
    return exitCodes.ok;
  } finally {
    await server.close();
  }
}

function fallBackToDemo(invocation: Invocation): Promise<RecordedSource> {
  notify(invocation, `${nothingConfigured}, so this is the demo.`);
  return openRecording({ demo: true }, invocation);
}

function activityOf(source: RecordedSource | ClusterSource): string {
  if (source.kind === 'cluster') return `watching ${oneLine(source.scope.connection.name)}`;
  return source.demo
    ? 'playing the demo recording'
    : `playing a recording of ${oneLine(source.recording.header.cluster)}`;
}

/** Only the default port gives way: a script that names a port relies on it. */
async function listen(
  options: Omit<ServerOptions, 'port'>,
  chosenPort: number | undefined,
  invocation: Invocation,
): Promise<RunningServer> {
  const port = chosenPort ?? defaultPort;
  try {
    return await startServer({ ...options, port });
  } catch (error) {
    if (chosenPort !== undefined || codeOf(error) !== 'EADDRINUSE') {
      throw new CommandError(`Cannot listen on ${options.host} port ${port}: ${reasonOf(error)}.`);
    }
    notify(invocation, `Port ${port} is in use, so whyz takes a free one.`);
    return listen(options, 0, invocation);
  }
}

function outageReporter(
  report: (message: string, level?: OwnLogLevel) => void,
): (observation: Observation) => void {
  let isDown = false;
  return (observation) => {
    if (observation.type === 'disconnected') {
      isDown = true;
      report(`${observation.cluster}: ${observation.reason} Still trying.`);
    } else if (observation.type === 'connected' && isDown) {
      isDown = false;
      report(`${observation.cluster} answers again.`, 'info');
    }
  };
}

function withoutRepeats(invocation: Invocation): (message: string, level?: OwnLogLevel) => void {
  let last = '';
  return (message, level) => {
    if (message !== last) notify(invocation, message, level);
    last = message;
  };
}
