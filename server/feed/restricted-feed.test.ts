import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { accessTo, allRights, type Rights } from '../../lib/view/rights';
import { demoPath } from '../recording/demo';
import { namespaceOf } from '../recording/narrow';
import { readRecording } from '../recording/read';
import type { Feed } from './feed';
import { Player } from './player';
import { namespacesIn, restrictFeed } from './restricted-feed';
import { recordingOf } from '../history/testing/harness';

const demo = await readRecording(demoPath);
const { startsAt, opensAt, endsAt } = demo.header;
const moments = [0.2, 0.4, 0.6, 0.8]
  .map((share) => startsAt + share * (endsAt - startsAt))
  .concat(opensAt, endsAt);
const podsOnly: Rights = { everywhere: 'pods', namespaces: new Map() };
const only = (namespace: string): Rights => ({
  everywhere: 'nothing',
  namespaces: new Map([[namespace, 'logs']]),
});

/** Shared, so that its incidents are found once. */
const demoPast = new Player(demo, false).past;

function playerAt(time: number) {
  const player = Object.assign(new Player(demo, false), { past: demoPast });
  player.seek(time, 0);
  return player;
}

const exportOf = async ({ past }: Feed) => recordingOf(await past!.export({ only: null, at: null }));
const incidentsOf = ({ past }: Feed) => past!.incidents({ from: 0, to: Infinity, only: null });

/** Every answer that a feed can give about these controllers, whether or not it lists them. */
async function everythingIn(feed: Feed, full: Feed): Promise<string> {
  const { model, now, source } = feed.current();
  const details = full
    .current()
    .model.entries(now)
    .flatMap(({ key }) =>
      (full.current().model.detail(key, null, now)?.attempts ?? []).map(({ id }) => [
        model.detail(key, id, now),
        model.log(key, id),
      ]),
    );
  return JSON.stringify([source, model.entries(now), details, await exportOf(feed), await incidentsOf(feed)]);
}

const wordsIn = (text: string) =>
  new Set(
    text
      .replace(/\\[nt]/g, ' ')
      .toLowerCase()
      .match(/[a-z]{4,}/g),
  );

describe('a viewer who may list pods but not read logs', () => {
  const fromLogs = ({ type }: { type: string }) =>
    ['log', 'stacks', 'permission', 'object-count'].includes(type);
  const ownText = readdirSync('lib', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !/\.test\.|testing|^parse|^explain/.test(file))
    .map((file) => readFileSync(`lib/${file}`, 'utf8'));
  const elsewhere = wordsIn(
    ownText.join(' ') + JSON.stringify(demo.observations.filter((each) => !fromLogs(each))),
  );
  const logWords = [...wordsIn(JSON.stringify(demo.observations.filter(fromLogs)))].filter(
    (word) => !elsewhere.has(word),
  );

  test.each(moments)('gets no word that only a log holds, at %d', async (time) => {
    const full = playerAt(time);
    const shown = async (feed: Feed) => {
      const words = wordsIn(await everythingIn(feed, full));
      return logWords.filter((word) => words.has(word));
    };
    expect((await shown(full)).length).toBeGreaterThan(50);
    expect(await shown(restrictFeed(full, podsOnly))).toEqual([]);
  });

  test.each(moments)('gets the same verdicts, causes and warnings, at %d', (time) => {
    const judgements = (feed: Feed) => {
      const { model, now } = feed.current();
      return model
        .entries(now)
        .map(({ key, verdict, cause, warnings, crashes, judgedByReadiness, rollout }) => {
          return [key, verdict, cause?.id, warnings.map(({ id }) => id), crashes, judgedByReadiness, rollout];
        });
    };
    const full = playerAt(time);
    expect(judgements(restrictFeed(full, podsOnly))).toEqual(judgements(full));
  });

  test('is told what is withheld, and how to get it', () => {
    const { model, now, source } = restrictFeed(playerAt(opensAt), podsOnly).current();
    const entry = model.entries(now).find(({ cause }) => cause?.id === 'cache-sync-timeout');
    expect(source.restricted).toBe(true);
    expect(entry?.headline).toBe('Cache sync timeout. The evidence is in its log, which you may not read');
    expect(entry?.cause?.nextSteps[0]?.command).toContain('can-i get pods --subresource=log');
    expect(entry?.sync).toMatchObject({ basis: 'unknown', why: expect.stringContaining('You may not read') });
  });
});

describe('a viewer of one namespace', () => {
  const full = playerAt(opensAt);
  const podNames = demo.observations.flatMap((each) => {
    if (each.type === 'pod') return [each.pod];
    return each.type === 'waiting-pods' ? each.pods : [];
  });

  test.each(namespacesIn(full))(
    'sees its controllers whole, and no pod of another: %s',
    async (namespace) => {
      const feed = restrictFeed(full, only(namespace));
      const { model, now } = feed.current();
      const own = full
        .current()
        .model.entries(now)
        .filter((entry) => entry.namespace === namespace);
      expect(model.entries(now).map(({ key, headline }) => [key, headline])).toEqual(
        own.map(({ key, headline }) => [key, headline]),
      );
      const text = await everythingIn(feed, full);
      const foreign = podNames.filter((pod) => pod.namespace !== namespace && text.includes(pod.name));
      expect(foreign.map(({ name }) => name)).toEqual([]);
      expect(new Set((await exportOf(feed)).observations.map(namespaceOf))).toEqual(
        new Set([null, namespace]),
      );
    },
  );

  test('learns of no blind spot elsewhere, not even from its clearing', async () => {
    const spot = {
      id: 'events@hr',
      namespace: 'hr',
      resource: 'events',
      problem: 'x',
      hides: 'y',
      remedy: null,
    };
    const observations = [
      { type: 'blind-spot' as const, at: 1, spot },
      { type: 'blind-spot-cleared' as const, at: 3, id: spot.id },
    ];
    const player = new Player(
      { header: { cluster: 'c', startsAt: 0, opensAt: 2, endsAt: 3 }, observations },
      false,
      () => 0,
    );
    expect(await everythingIn(restrictFeed(player, only('hr')), player)).toContain('events@hr');
    expect(await everythingIn(restrictFeed(player, only('db')), player)).not.toContain('hr');
  });
});

test('unchanged entries keep their identity, so that the stream sends only changes', () => {
  const feed = restrictFeed(playerAt(opensAt), podsOnly);
  const [first, second] = [feed.current(), feed.current()];
  expect(second.model).toBe(first.model);
  expect(second.model.entries(opensAt + 600).at(-1)).toBe(first.model.entries(opensAt).at(-1));
});

test('a namespace adds to what holds everywhere, and never takes from it', () => {
  const rights: Rights = {
    everywhere: 'pods',
    namespaces: new Map([
      ['a', 'logs'],
      ['b', 'nothing'],
    ]),
  };
  expect(['a', 'b', 'c', null].map((name) => accessTo(rights, name))).toEqual([
    'logs',
    'pods',
    'pods',
    'pods',
  ]);
  const player = playerAt(opensAt);
  expect(restrictFeed(player, allRights)).toBe(player);
});
