import { describe, expect, it } from 'vitest';
import type { Observation } from '../../lib/observations/observation';
import { workloadFact } from '../../lib/testing/facts';
import { Player } from '../feed/player';
import { HistoryFeed } from './history-feed';
import { Journal } from './journal';
import { StoredPast } from './stored-past';
import { fakeFor, recordingOf, storedIn } from './testing/harness';

/** One pod has crashed and runs again. Then whyz is away for an hour. */
async function restarted(namespaces: string[] = []) {
  const journal = new Journal();
  const fake = fakeFor((observation) => journal.add(observation));
  const pod = fake.pod().start();
  fake.wait(5);
  pod.exit(137, 'OOMKilled').start().log('one').readyz({ sync: null });
  fake.wait(1);
  pod.log('two', 'two');
  const webhook = {
    configuration: 'guard',
    name: 'guard.example.com',
    writes: ['create of pods'],
    narrowed: false,
  };
  fake.observe({
    type: 'webhooks',
    controller: fake.key,
    webhooks: [{ kind: 'ValidatingWebhookConfiguration', ...webhook }],
  });
  const [seenAt, status] = [fake.now, storedIn(journal).findLast(({ type }) => type === 'pod')];
  const at = fake.wait(3600).now;
  const scope = { cluster: 'test', namespaces };
  const feed = new HistoryFeed(scope);
  await feed.takeOver({ journal, seenAt }, undefined, at);
  const exported = () =>
    recordingOf(new StoredPast(journal, scope, () => at).export({ only: null, at: null }));
  const { key } = fake;
  const say = {
    connected: { type: 'connected', at, cluster: 'test' },
    workload: { type: 'workload', at, workload: workloadFact() },
    pod: { ...status, at } as Observation,
    surveyed: { type: 'surveyed', at, workloadsSeen: 1 },
  } satisfies Record<string, Observation>;
  const blind = (resource: string): Observation => ({
    type: 'blind-spot',
    at,
    spot: { id: resource, namespace: null, resource, problem: 'forbidden', hides: '', remedy: null },
  });
  const tell = (...observations: Observation[]) => observations.forEach((each) => feed.apply(each));
  const detail = () => feed.current().model.detail(key, null, at);
  const verdicts = () =>
    feed
      .current()
      .model.entries(at)
      .map(({ verdict }) => verdict);
  return { feed, exported, journal, key, run: pod.run, seenAt, at, say, blind, tell, detail, verdicts };
}

describe('after a restart', () => {
  it('the evidence is there, and does not look live until the cluster confirms it', async () => {
    const { feed, seenAt, at, say, tell, detail, verdicts } = await restarted();
    expect(feed.current().source).toMatchObject({
      connection: 'unreachable',
      staleSince: seenAt + 1,
      surveyed: false,
    });
    expect(detail()?.attempts.map(({ cause }) => cause?.id)).toContain('oom-killed');
    tell(say.connected);
    expect(verdicts()).toEqual(['unknown']);
    tell(say.workload, say.pod, say.surveyed);
    expect(verdicts()).not.toEqual(['unknown']);
    expect(feed.current().source.blindSpots).toEqual([]);
    expect(detail()?.attempts).toHaveLength(2);
    expect(detail()?.focus?.unobserved.map(({ to }) => to)).toEqual([at]);
  });

  it('a log that is read again adds only its new lines, whatever their numbers', async () => {
    const { feed, key, run, seenAt, at, say, tell } = await restarted();
    const lines = ['two', 'two', 'two', 'three'].map((text, index) => ({
      number: index + 1,
      at: seenAt,
      text,
    }));
    tell(say.connected, say.workload, say.pod);
    tell({ type: 'log', at, controller: key, run, lines, afterGap: false, caughtUp: true });
    const log = feed.current().model.log(key, run.id);
    expect(log.map(({ text }) => text)).toEqual(['one', 'two', 'two', 'two', 'three']);
  });

  it('a pod that vanished is gone, but not while a blind spot hides it', async () => {
    const { feed, at, say, blind, tell, detail } = await restarted();
    tell(say.connected, say.workload, blind('pods'), say.surveyed);
    expect(detail()?.pods.map(({ gone }) => gone)).toEqual([false]);
    tell({ type: 'blind-spot-cleared', at, id: 'pods' });
    feed.recorder.tidy(at + 60_000);
    expect(detail()?.pods.map(({ gone }) => gone)).toEqual([true]);
  });

  it('a webhook counts only if the cluster shows it again', async () => {
    const { journal, say, tell } = await restarted();
    tell(say.connected, say.workload, say.pod, say.surveyed);
    const told = storedIn(journal).flatMap((each) => (each.type === 'webhooks' ? each.webhooks.length : []));
    expect(told).toEqual([1, 0]);
  });

  it('a workload that vanished is gone', async () => {
    const { at, say, tell, verdicts, detail } = await restarted();
    tell(say.connected, say.surveyed);
    expect(verdicts()).toEqual([]);
    expect(detail()).toMatchObject({ deletedAt: at, attempts: { length: 2 } });
  });

  it('a workload that is no longer taken for a controller is not called deleted', async () => {
    const { feed, at, say, tell, detail } = await restarted();
    feed.exists = () => true;
    tell(say.connected, say.surveyed);
    expect([detail()?.unwatchedSince, detail()?.deletedAt]).toEqual([at, undefined]);
  });

  it('a hidden workload comes back with its evidence', async () => {
    const { say, blind, tell, detail, verdicts } = await restarted();
    tell(say.connected, blind('deployments'), say.surveyed);
    expect(verdicts()).toEqual([]);
    tell(say.workload, say.pod);
    expect(detail()?.attempts).toHaveLength(2);
  });

  it('a workload outside -n is kept, but neither shown nor exported', async () => {
    const { exported, journal, key, say, tell, verdicts } = await restarted(['elsewhere']);
    expect(verdicts()).toEqual([]);
    tell(say.connected, say.surveyed);
    expect(journal.catalog.files.get(key)?.part.gone).toBe('unwatched');
    expect(JSON.stringify(await exported())).not.toContain(key);
  });

  it('an export plays as the feed stands', async () => {
    const { feed, exported, at, say, tell } = await restarted();
    tell(say.connected, say.workload, say.pod, say.surveyed);
    const { model, now } = new Player(await exported(), false).current();
    expect(model.entries(now)).toEqual(feed.current().model.entries(at));
  });
});
