import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Applied } from '../../lib/kube/applied';
import type { ControllerKey } from '../../lib/observations/key';
import { needsOf } from '../../lib/risks/needs';
import type { LiveFeed } from '../feed/live-feed';
import { pause } from '../system/deadline';
import { ClusterReads } from './cluster-reads';
import { readNextStart } from './next-start';
import type { ClusterConnection } from '../cluster/connection';
import type { ClusterClient } from '../cluster/contracts';
import { createTokenApi } from '../cluster/token-api';

const AT_ONCE = 8;
/** Between two rounds. Most of a round's answers are remembered ones, so it costs the API server little. */
const ROUND = { leastMs: 5000, msPerController: 200 };

/** Tells the feed what each controller would meet, where that has changed. */
export async function checkRestarts(
  feed: LiveFeed,
  reads: ClusterReads,
  applied: Applied | null,
  atOnce: number = AT_ONCE,
): Promise<void> {
  async function check(controller: ControllerKey): Promise<void> {
    await setImmediate();
    const assessment = feed.standing(controller)?.assessment;
    if (!assessment) return;
    const next = await readNextStart(reads, applied, needsOf(assessment));
    const state = feed.standing(controller)?.assessment.controller;
    if (state?.workload.uid !== assessment.controller.workload.uid || feed.current().source.error !== null)
      return;
    const observation = { ...next, at: Date.now(), controller };
    if (!isDeepStrictEqual({ ...state.nextStart, at: observation.at }, observation)) feed.apply(observation);
  }
  const limited = pLimit(atOnce);
  await Promise.all(feed.keys().map((key) => limited(check, key)));
}

/** Checks again and again, until the signal aborts. */
export async function keepCheckingRestarts(
  feed: LiveFeed,
  client: ClusterClient,
  connection: ClusterConnection,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  const reads = new ClusterReads(client, createTokenApi(connection, signal), signal);
  while (!signal.aborted) {
    const { surveyed, error } = feed.current().source;
    const [startedAt, { length }] = [Date.now(), feed.keys()];
    const checks = surveyed && error === null;
    if (checks) await checkRestarts(feed, reads, null, 2).catch(onError);
    await pause(surveyed ? Math.max(ROUND.leastMs, length * ROUND.msPerController) : 1000, signal);
    if (checks) reads.expire(length, startedAt);
  }
}
