import { existsSync } from 'node:fs';
import { matches, type Past, type Selector } from '../feed/past';
import { Player } from '../feed/player';
import { reportOf } from '../feed/report';
import { HistoryFeed } from '../history/history-feed';
import { Journal } from '../history/journal';
import type { Store } from '../history/store';
import { StoredPast } from '../history/stored-past';
import { fileInMemory, findUnlistedIncidents } from '../history/upgrade';
import { reasonOf } from '../system/errors';
import { CommandError, notify, type Invocation } from './invocation';
import { historyPathOf, historyScopeOf, type ClusterSource, type RecordedSource } from './source';
import { answerTo } from './status/answer';
import type { Target } from './status/target';
import { inScope } from '../history/scope';

export function selectorFor(target: Target | null): Selector | null {
  return target && { namespace: null, ...target };
}

async function openStore(path: string | null, invocation: Invocation): Promise<Store | null> {
  try {
    return path !== null && existsSync(path)
      ? (await import('../history/store')).Store.forOneLook(path)
      : null;
  } catch (error) {
    notify(invocation, `The stored history is left out: ${reasonOf(error)}.`);
    return null;
  }
}

/** Adds how the cluster stands now. Throws if there is no answer, or where an empty one would pass for good news. */
async function lookOnce(
  feed: HistoryFeed,
  { scope }: ClusterSource,
  target: Target | null,
  invocation: Invocation,
): Promise<void> {
  const { listOnce } = await import('./status/list-once');
  const hasAny = (): boolean =>
    [...feed.journal.catalog.files.keys()].some(
      (key) => inScope(scope, key) && matches(selectorFor(target), key),
    );
  try {
    const moment = await listOnce({ ...scope, only: target ?? undefined }, invocation.signal, feed);
    if (!moment) return;
    if (!hasAny()) answerTo(reportOf(moment), target, scope.namespaces);
    feed.recorder.trackIncidents(moment.now);
  } catch (error) {
    if (!hasAny()) throw error;
    notify(invocation, `${reasonOf(error)} This holds what was known before that.`);
  }
}

interface History {
  feed: HistoryFeed;
  journal: Journal;
  seenAt: number | null;
  /** Starts the feed from what is stored. */
  resume: () => Promise<void>;
}

/** Gives `use` a cluster's stored history, which is never changed. Null when a signal stops it. */
export async function withHistory<Result>(
  source: ClusterSource,
  flags: { dataDir?: string },
  invocation: Invocation,
  use: (history: History) => Promise<Result>,
): Promise<Result | null> {
  const { signal } = invocation;
  const store = await openStore(historyPathOf(source, flags, invocation), invocation);
  try {
    const seenAt = store?.seenAt() ?? null;
    const journal = store?.isUnfiled ? await fileInMemory(store, signal) : new Journal(store);
    const feed = new HistoryFeed(historyScopeOf(source));
    const result = await use({
      feed,
      journal,
      seenAt,
      resume: () => feed.takeOver({ journal, seenAt }, signal),
    });
    if (store?.failure) throw new CommandError(`The history cannot be read: ${reasonOf(store.failure)}.`);
    if (store?.unreadable.size)
      notify(invocation, `${store.unreadable.size} of the history's rows cannot be read.`);
    return result;
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  } finally {
    store?.close();
  }
}

/** Gives `use` the past of a recording or a cluster. Unless the history reaches to `flags.at`, the cluster is examined once too. */
export async function withPast<Result>(
  source: RecordedSource | ClusterSource,
  target: Target | null,
  flags: { dataDir?: string; at?: number },
  invocation: Invocation,
  use: (past: Past, now: number) => Result | Promise<Result>,
): Promise<Result | null> {
  if (source.kind === 'recording')
    return use(new Player(source.recording, source.demo).past, source.recording.header.endsAt);

  const { signal } = invocation;
  return withHistory(source, flags, invocation, async ({ feed, journal, seenAt, resume }) => {
    if ((flags.at ?? Infinity) > (seenAt ?? -Infinity)) {
      await resume();
      await lookOnce(feed, source, target, invocation);
    }
    signal.throwIfAborted();
    const stored = new StoredPast(journal, historyScopeOf(source));
    const past: Past = {
      namespaces: () => stored.namespaces(),
      moment: (query) => stored.moment(query),
      export: (query) => stored.export(query),
      async incidents(query) {
        for (const [key, { part }] of journal.catalog.files) {
          if ((part.unlistedUntil ?? -Infinity) < query.from || !matches(query.only, key)) continue;
          feed.recorder.addEarlierIncidents(key, await findUnlistedIncidents(journal, key, signal));
        }
        return stored.incidents(query);
      },
    };
    return use(past, Date.now());
  });
}
