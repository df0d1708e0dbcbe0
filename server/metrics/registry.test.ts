import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { entryOf, sourceOf } from '../../lib/testing/views';
import { inferred, measured, unknown } from '../../lib/view/basis';
import type { QueueSummary } from '../../lib/view/entry';
import { tallyRequest } from '../cluster/request-tally';
import type { Feed } from '../feed/feed';
import { Player } from '../feed/player';
import { demoPath } from '../recording/demo';
import { readRecording } from '../recording/read';
import { ScriptedFeed } from '../testing/scripted-feed';
import { createMetrics } from './registry';

function scraper(feed: Feed) {
  const registry = createMetrics(feed, () => 0);
  return async (prefix = 'whyz_') =>
    (await registry.metrics())
      .split('\n')
      .filter((line) => line.startsWith(prefix))
      .map((line) => line.replace(/controller_namespace="db",controller_kind="Deployment",controller_/, ''));
}

const queue = (name: string, changes: Partial<QueueSummary> = {}): QueueSummary => ({
  name,
  pod: 'a-1',
  depth: measured(5, ''),
  limit: unknown(''),
  drainSeconds: unknown(''),
  workers: unknown(''),
  recent: [],
  ...changes,
});

describe('of scripted controllers', () => {
  const feed = new ScriptedFeed();
  const scrape = scraper(feed);
  const cause = { id: 'panic', confidence: 'certain', subject: 'from a log', summary: 'from a log' } as never;
  const risk = { id: 'oom-killed', subject: 'from a log', summary: 'from a log' } as never;

  it('follows the verdict, and forgets a controller that is gone', async () => {
    feed.entries = [entryOf('a', { verdict: 'failing', cause })];
    expect(await scrape('whyz_controller_cause')).toEqual([
      'whyz_controller_cause{name="a",cause="panic",title="Panic",confidence="certain"} 1',
    ]);
    feed.entries = [entryOf('a', { verdict: 'unknown', cause, queues: [queue('q')] })];
    expect(await scrape('whyz_controller_')).toEqual([
      'whyz_controller_verdict{name="a",verdict="unknown"} 1',
    ]);
    feed.entries = [];
    expect(await scrape('whyz_controller_')).toEqual([]);
  });

  it('has one series for each kind of risk, and tells no risk from no check', async () => {
    const unchecked = { id: 'config-missing', why: 'from a log', remedy: null } as const;
    feed.entries = [
      entryOf('blind', { risks: [], unchecked: [{ ...unchecked, id: null }] }),
      entryOf('clear', { risks: [], unchecked: [] }),
      entryOf('doomed', { risks: [risk, risk], unchecked: [unchecked] }),
      entryOf('waiting'),
    ];
    expect(await scrape('whyz_controller_restart_')).toEqual([
      'whyz_controller_restart_risk{name="doomed",cause="oom-killed",title="Out of memory"} 1',
      'whyz_controller_restart_checked{name="doomed",extent="part"} 1',
      'whyz_controller_restart_checked{name="clear",extent="all"} 1',
    ]);
  });

  it('has no series for a depth or a limit that is not known', async () => {
    const queues = [
      queue('hard', { limit: measured({ items: 20, kind: 'hard' }, '') }),
      queue('unread', { depth: unknown(''), limit: inferred({ items: 9, kind: 'derived' }, '') }),
      queue('unbounded', { depth: measured(0, '') }),
    ];
    feed.entries = [entryOf('a', { queues })];
    expect(await scrape('whyz_controller_queue')).toEqual([
      'whyz_controller_queue_depth{name="a",queue="hard"} 5',
      'whyz_controller_queue_depth{name="a",queue="unbounded"} 0',
      'whyz_controller_queue_used_ratio{name="a",queue="hard",limit="hard"} 0.25',
    ]);
  });

  it('cleans and bounds the names and number of queues', async () => {
    const names = ['a"} 1\n<b>', 'x'.repeat(99), 'x'.repeat(98), 'q{password=hunter2hunter2}', '', 'e', 'f'];
    feed.entries = [entryOf('a', { queues: names.map((name) => queue(name)) })];
    const labels = (await scrape('whyz_controller_queue')).map((line) => /queue="(.*)"/.exec(line)![1]);
    expect(labels).toEqual(['a_1_b_', 'x'.repeat(63), expect.not.stringContaining('hunter2'), '_', 'e']);
    expect(await scrape()).toContain('whyz_metrics_omitted{what="queues"} 2');
  });

  it('keeps the worst controllers, and counts all of them', async () => {
    const healthy = Array.from({ length: 1001 }, (_, index) => entryOf(`a${index}`));
    feed.entries = [...healthy, entryOf('y', { risks: [risk] }), entryOf('z', { verdict: 'failing', cause })];
    const lines = await scrape();
    expect(lines.filter((line) => line.startsWith('whyz_controller_verdict'))).toHaveLength(1000);
    expect(lines).toContain('whyz_controller_verdict{name="z",verdict="failing"} 1');
    expect(lines).toContain('whyz_controller_verdict{name="y",verdict="healthy"} 1');
    expect(lines).toContain('whyz_metrics_omitted{what="controllers"} 3');
    expect(lines).toContain('whyz_controllers{verdict="healthy"} 1002');
    feed.entries = [];
  });

  it('tells how stale it is, unless it never connected', async () => {
    feed.source = sourceOf({ connection: 'unreachable', staleSince: -4000 });
    expect(await scrape('whyz_cluster_stale')).toEqual(['whyz_cluster_stale_seconds 5']);
    feed.source = sourceOf({ connection: 'unreachable' });
    expect(await scrape('whyz_cluster_stale')).toEqual([]);
  });

  it('tells of history that is not saved', async () => {
    feed.source = sourceOf({ blindSpots: [{ id: 'history-unsaved' } as never] });
    expect(await scrape('whyz_history')).toEqual([
      'whyz_history_problem{problem="unsaved"} 1',
      'whyz_history_problem{problem="lost"} 0',
    ]);
  });

  it('counts API requests without their paths', async () => {
    // The tally is the process's, which other tests share.
    const counted = async () => {
      const lines = await scrape('whyz_api');
      return new Map(lines.map((line) => line.split(' ')).map(([series, count]) => [series, Number(count)]));
    };
    const before = await counted();
    tallyRequest('/api/v1/namespaces/log/pods?watch=true', 200);
    tallyRequest('/api/v1/namespaces/db/pods/a/log?follow=true', undefined);
    for (const status of [500, 599]) tallyRequest('/api/v1/namespaces/db/pods/a:80/proxy/log', status);
    await scrape();
    const added = [...(await counted())].map(
      ([series, count]) => `${series} ${count - (before.get(series) ?? 0)}`,
    );
    expect(added.filter((line) => !line.endsWith(' 0')).sort()).toEqual([
      'whyz_api_requests_total{type="log",code="none"} 1',
      'whyz_api_requests_total{type="proxy",code="5xx"} 2',
      'whyz_api_requests_total{type="watch",code="200"} 1',
    ]);
  });
});

describe('of the demo', async () => {
  const recording = await readRecording(demoPath);
  const player = new Player(recording, false, () => 0);
  const scrape = scraper(player);

  it('gives the phases and the deadline share of a sync that timed out', async () => {
    const { model, now } = player.current();
    const entry = model.entries(now).find(({ cause }) => cause?.id === 'cache-sync-timeout')!;
    const { phases } = model.detail(entry.key, null, now)!.focus!;
    const sync = phases.find(({ id }) => id === 'sync')!;
    const lines = (await scrape()).filter((line) => line.includes(`controller_name="${entry.name}"`));
    const value = (text: string) => Number(lines.find((line) => line.includes(text))?.split('} ')[1]);
    expect(value('phase="sync"')).toBe(((sync.endedAt ?? now) - sync.startedAt) / 1000);
    expect(value('deadline="cache-sync"')).toBeCloseTo(1);
  });

  it('never names a pod or quotes a finding, and has no queue of a crashed process', async () => {
    const { startsAt, endsAt } = recording.header;
    for (let step = 1; step <= 20; step++) {
      player.seek(startsAt + ((endsAt - startsAt) * step) / 20);
      const { model, now } = player.current();
      const text = (await scrape()).join('\n');
      for (const { key, name, headline, cause, verdict } of model.entries(now)) {
        const { pods, attempts } = model.detail(key, null, now)!;
        for (const pod of pods) if (pod.name !== name) expect(text).not.toContain(pod.name);
        expect(text).not.toContain(cause?.summary ?? headline);
        const latest = new Map(attempts.map(({ pod, state }) => [pod, state]));
        if (verdict === 'failing' && [...latest.values()].every((state) => state === 'crashed'))
          expect(text).not.toMatch(new RegExp(`queue_depth.*controller_name="${name}"`));
      }
    }
  });

  it('are all in the manual', async () => {
    const manual = readFileSync(new URL('../../docs/alerts.md', import.meta.url), 'utf8');
    const names = createMetrics(player, () => 0)
      .getMetricsAsArray()
      .flatMap(({ name }) => (name.startsWith('whyz_') ? name : []));
    expect(new Set(manual.match(/\bwhyz_[a-z_]*[a-z]\b/g))).toEqual(new Set(names));
  });
});
