import { PassThrough, Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { V1Pod } from '@kubernetes/client-node';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { ApiRequest, ClusterClient } from './contracts';
import { ApiError } from './errors';
import { listAll } from './list';
import { listAndWatch } from './list-watch';
import { EVENTS_PER_TURN } from './watch';

const pod = (name: string, resourceVersion = '1', uid = name) => ({
  metadata: { name, uid, resourceVersion },
});
const page = (items: object[], next?: string) => ({
  metadata: { resourceVersion: '10', continue: next },
  items,
});
const events = (...list: [string, object][]) =>
  Readable.from(list.map(([type, object]) => `${JSON.stringify({ type, object })}\n`));
const expired = new ApiError('expired', 'Too old.');
const refused = new ApiError('network', 'Refused.');
const throttled = new ApiError('throttled', 'Busy.', { retryAfterMs: 20_000 });
const expiryEvent = () =>
  events(['ERROR', { kind: 'Status', code: 410, message: 'too old resource version' }]);

/** Gives the answers in order, then watches that stay silent. */
function scripted(answers: object[]) {
  const requests: ApiRequest[] = [];
  async function next(request: ApiRequest) {
    requests.push(request);
    const answer = answers.shift() ?? new PassThrough();
    if (answer instanceof Error) throw answer;
    return answer as never;
  }
  const client: ClusterClient = { name: 'test', inCluster: false, json: next, stream: next };
  return { client, requests };
}

function follow(answers: object[], metadataOnly = false) {
  const { client, requests } = scripted(answers);
  const controller = new AbortController();
  const log: string[] = [];
  const done = listAndWatch<V1Pod>(client, {
    path: '/pods',
    query: { labelSelector: 'a' },
    metadataOnly,
    signal: controller.signal,
    onUpsert({ metadata }) {
      if (metadata?.name === 'poison') throw new TypeError('bug');
      log.push(`+${metadata?.uid}@${metadata?.resourceVersion}`);
    },
    onDelete: ({ uid }) => log.push(`-${uid}`),
    onSynced: () => log.push('synced'),
    onError: ({ kind }) => log.push(kind),
  });
  onTestFinished(() => controller.abort());
  return { log, requests, controller, done };
}

const seconds = (count: number) => vi.advanceTimersByTimeAsync(count * 1000);
beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }));
afterEach(() => vi.useRealTimers());

describe('listAll', () => {
  const options = { path: '/pods', signal: new AbortController().signal };

  test('starts again when a page has expired, and delivers no object twice', async () => {
    const { client, requests } = scripted([
      page([pod('a')], 'x'),
      expired,
      page([pod('a')], 'y'),
      page([pod('b')]),
    ]);
    const items: unknown[] = [];
    expect(await listAll(client, options, (batch) => items.push(...batch))).toBe('10');
    expect(items).toEqual([pod('a'), pod('b')]);
    expect(requests.map(({ query }) => query?.continue)).toEqual([undefined, 'x', undefined, 'y']);
  });

  test('gives up on a list that keeps expiring, and on an answer that is no list', async () => {
    await expect(listAll(scripted(Array(9).fill(expired)).client, options, () => {})).rejects.toBe(expired);
    await expect(listAll(scripted([{}]).client, options, () => {})).rejects.toThrow('sent no list');
  });
});

describe('listAndWatch', () => {
  test('lists, watches, and resumes from the last bookmark', async () => {
    const watch = events(
      ['MODIFIED', pod('a', '11')],
      ['DELETED', pod('b', '12')],
      ['BOOKMARK', { metadata: { resourceVersion: '40' } }],
    );
    const { log, requests } = follow([page([pod('a')], 'x'), page([pod('b')]), watch], true);
    await seconds(15);
    expect(log).toEqual(['+a@1', '+b@1', 'synced', '+a@11', '-b']);
    expect(requests[2]?.query).toMatchObject({
      labelSelector: 'a',
      allowWatchBookmarks: 'true',
      resourceVersion: '10',
    });
    expect(requests[3]?.query?.resourceVersion).toBe('40');
    expect(requests[0]?.accept).toContain('as=PartialObjectMetadataList;');
    expect(requests[2]?.accept).toContain('as=PartialObjectMetadata;');
  });

  test.each([
    ['as a status', () => expired],
    ['in the stream', expiryEvent],
  ])('after a 410 %s, announces only what changed', async (_, expiry) => {
    const before = page([pod('same'), pod('changed'), pod('gone'), pod('reborn')]);
    const after = page([pod('same'), pod('changed', '2'), pod('reborn', '3', 'new-uid')]);
    const { log } = follow([before, expiry(), after]);
    await seconds(15);
    expect(log.slice(5)).toEqual(['+changed@2', '-reborn', '+new-uid@3', '-gone', 'synced']);
  });

  test('deletes what only an abandoned list held', async () => {
    const { log } = follow([page([pod('a')], 'x'), expired, page([pod('b')])]);
    await seconds(1);
    expect(log).toEqual(['+a@1', '+b@1', '-a', 'synced']);
  });

  test('resumes a broken watch without a list, and says when it is back', async () => {
    const { log, requests } = follow([page([]), refused, refused]);
    await seconds(15);
    expect(log).toEqual(['synced', 'network', 'network', 'synced']);
    expect(requests.filter(({ query }) => !query?.watch)).toHaveLength(1);
  });

  test('replaces a watch that outlives its timeoutSeconds in silence', async () => {
    const { log, requests } = follow([page([])]);
    await seconds(1);
    await seconds(Number(requests[1]?.query?.timeoutSeconds));
    expect(log).toEqual(['synced']);
    await seconds(20);
    expect(log).toEqual(['synced', 'timeout', 'synced']);
  });

  test('keeps a quiet watch for five minutes, unless it has had a bookmark and misses the next', async () => {
    const watch = new PassThrough();
    const { log, requests } = follow([page([]), watch]);
    await seconds(200);
    expect(Number(requests[1]?.query?.timeoutSeconds)).toBeGreaterThanOrEqual(300);
    watch.write(`${JSON.stringify({ type: 'BOOKMARK', object: { metadata: { resourceVersion: '40' } } })}\n`);
    await seconds(70);
    expect(log).toEqual(['synced']);
    await seconds(10);
    expect(log).toEqual(['synced', 'timeout', 'synced']);
    expect(requests.map(({ query }) => query?.resourceVersion)).toEqual([undefined, '10', '40']);
  });

  test.each([
    ['Retry-After on a page', () => [page([], 'x'), throttled, page([])], 2, 20],
    ['Retry-After on a watch', () => [page([]), throttled], 2, 20],
    ['a forbidden list', () => [new ApiError('forbidden', 'No.'), page([])], 1, 30],
    ['a kind that is not served', () => [new ApiError('not-found', 'No.'), page([])], 1, 30],
  ])('waits out %s', async (_, answers, sent, wait) => {
    const { log, requests } = follow(answers());
    await seconds(wait - 1);
    expect(requests).toHaveLength(sent);
    await seconds(2);
    expect(requests.length).toBeGreaterThan(sent);
    expect(log.at(-1)).toBe('synced');
  });

  test('asks again soon for what was allowed before, then ever more seldom', async () => {
    const forbidden = new ApiError('forbidden', 'No.');
    const { requests } = follow([page([]), ...Array.from({ length: 99 }, () => forbidden)]);
    await seconds(3);
    expect(requests).toHaveLength(3);
    await seconds(28);
    expect(requests).toHaveLength(6);
    await seconds(90);
    expect(requests).toHaveLength(9);
  });

  test.each([
    ['errors', () => refused],
    ['watches that end at once', () => events()],
  ])('backs off from %s, to between 5 and 10 s', async (_, answer) => {
    const { requests } = follow([page([]), ...Array.from({ length: 99 }, answer)]);
    await seconds(30);
    const before = requests.length;
    await seconds(100);
    expect(requests.length - before).toBeGreaterThanOrEqual(9);
    expect(requests.length - before).toBeLessThanOrEqual(21);
  });

  test('gets past garbage in the stream and an object that breaks its handler', async () => {
    const list = page([pod('poison'), pod('a')]);
    const { log } = follow([list, list, Readable.from(['<html>\n']), list]);
    await seconds(15);
    expect(log).toEqual(['server', '+a@1', 'synced', 'server', 'synced']);
  });

  test.each([[[page([])]], [[refused]]])('resolves on abort and leaves no timer (%#)', async (answers) => {
    const { controller, done } = follow([...answers]);
    await seconds(0.5);
    controller.abort();
    await done;
    expect(vi.getTimerCount()).toBe(0);
  });
});

test('a flood of events leaves the event loop free for other work, and none is lost', async () => {
  const flood = Array.from({ length: 3 * EVENTS_PER_TURN }, (_, index) => pod(`p${index}`));
  const oneChunk = flood.map((object) => `${JSON.stringify({ type: 'ADDED', object })}\n`).join('');
  const { log } = follow([page([]), Readable.from([oneChunk])]);
  const seenByTurn: number[] = [];
  while (log.length <= flood.length) {
    await nextTurn();
    seenByTurn.push(log.length);
  }
  expect(log).toEqual(['synced', ...flood.map(({ metadata }) => `+${metadata.uid}@1`)]);
  expect(seenByTurn).toContain(1 + EVENTS_PER_TURN);
});
