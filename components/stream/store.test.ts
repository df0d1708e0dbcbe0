import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { closeCodes } from '../../lib/stream/messages';
import { sourceOf } from '../../lib/testing/views';
import type { SourceStatus } from '../../lib/view/source';
import { silenceLimitMs } from './connection';
import { createStreamStore } from './store';

let sockets: FakeSocket[];

const greeting = { type: 'accept-patches' };

class FakeSocket {
  static OPEN = 1;
  readyState = 0;
  sent: unknown[] = [];
  onopen?: () => void;
  onclose?: (event: { code: number }) => void;
  onmessage?: (event: { data: string }) => void;

  constructor() {
    sockets.push(this);
  }
  send(text: string) {
    this.sent.push(JSON.parse(text));
  }
  close() {
    this.readyState = 3;
  }
  accept(status = sourceOf()) {
    this.readyState = 1;
    this.onopen?.();
    this.snapshot(1, status);
  }
  snapshot(now: number, status: SourceStatus) {
    this.onmessage?.({
      data: JSON.stringify({ type: 'snapshot', now, source: status, controllers: [] }),
    });
  }
}

function start(firstMoment: number | null = null) {
  const store = createStreamStore(() => firstMoment);
  const running = new AbortController();
  store.start('ws://whyz.invalid/api/stream', running.signal);
  return { store, running };
}

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal('WebSocket', FakeSocket);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

it('gives up a silent socket, dials again and re-opens the controller', () => {
  const { store } = start();
  sockets[0]?.accept();
  store.open('db/Deployment/a', 'x');
  vi.advanceTimersByTime(silenceLimitMs - 1);
  expect(store.read().link).toBe('open');
  vi.advanceTimersByTime(1000);
  expect(store.read().link).toBe('lost');

  sockets[1]?.accept();
  expect(store.read().link).toBe('open');
  expect(sockets[1]?.sent).toEqual([greeting, { type: 'open', key: 'db/Deployment/a', attempt: 'x' }]);
});

it('dials again at once, with no outage, when the server asks for that', () => {
  const { store } = start();
  sockets[0]?.accept();
  sockets[0]?.onclose?.({ code: closeCodes.renew });
  expect([sockets.length, store.read().link]).toEqual([2, 'open']);
});

it('waits longer after each failure', () => {
  start();
  sockets[0]?.onclose?.({ code: 1006 });
  vi.advanceTimersByTime(500);
  sockets[1]?.onclose?.({ code: 1006 });
  vi.advanceTimersByTime(500);
  expect(sockets).toHaveLength(2);
  vi.advanceTimersByTime(500);
  expect(sockets).toHaveLength(3);
});

it('leaves no socket or timer behind', () => {
  start().running.abort();
  expect([sockets[0]?.readyState, vi.getTimerCount()]).toEqual([3, 0]);
});

const recorded = (speed: number) => sourceOf({ recording: { demo: true, startsAt: 0, endsAt: 9000, speed } });

it('holds back a drag’s seeks until the last one was answered', () => {
  const { store } = start();
  sockets[0]?.accept(recorded(0));
  for (const at of [100, 200, 300]) store.steer({ at });
  expect(store.read().wanted).toEqual({ at: 300 });
  expect(sockets[0]?.sent).toHaveLength(2);
  sockets[0]?.snapshot(100, recorded(0));
  sockets[0]?.snapshot(300, recorded(0));
  expect(sockets[0]?.sent).toMatchObject([greeting, { at: 100 }, { at: 300 }]);
  expect(store.read().wanted).toEqual({});
});

it('opens a recording paused at the first moment, without showing any other', () => {
  const { store } = start(4000);
  sockets[0]?.accept(recorded(1));
  expect(sockets[0]?.sent).toEqual([greeting, { type: 'playback', at: 4000, speed: 0 }]);
  expect(store.read().source).toBeNull();
  sockets[0]?.snapshot(4000, recorded(0));
  vi.advanceTimersByTime(2000);
  expect(store.read().now).toBe(4000);
});

const past = sourceOf({ past: { startsAt: 0, endsAt: 9000, speed: 0, missing: null } });

function openPast() {
  const { store } = start(4000);
  sockets[0]?.accept();
  expect([store.read().source, sockets[0]?.sent[1]]).toEqual([
    null,
    { type: 'playback', at: 4000, speed: 0 },
  ]);
  sockets[0]?.snapshot(4000, past);
  return store;
}

it.each([1006, closeCodes.renew])('stays in the past when the socket closes with %i', (code) => {
  const store = openPast();
  sockets[0]?.onclose?.({ code });
  vi.advanceTimersByTime(500);
  sockets[1]?.accept();
  expect(sockets[1]?.sent).toEqual([greeting, { type: 'playback', at: 4000, speed: 0 }]);
  expect(store.read()).toMatchObject({ source: past, now: 4000 });
});

it('returns to the present if that was asked for while there was no socket', () => {
  const store = openPast();
  sockets[0]?.onclose?.({ code: 1006 });
  store.steer({ at: null });
  vi.advanceTimersByTime(500);
  sockets[1]?.accept();
  expect([store.read().source, store.read().wanted, sockets[1]?.sent]).toEqual([sourceOf(), {}, [greeting]]);
});

function reconnectTo(status: SourceStatus) {
  const { store } = start();
  sockets[0]?.accept(recorded(1));
  sockets[0]?.snapshot(5000, recorded(0));
  sockets[0]?.onclose?.({ code: 1006 });
  vi.advanceTimersByTime(500);
  sockets[1]?.accept(status);
  return store;
}

it('returns to its place in a recording, without showing the opening moment', () => {
  const store = reconnectTo(recorded(1));
  expect(sockets[1]?.sent).toEqual([greeting, { type: 'playback', at: 5000, speed: 0 }]);
  expect(store.read().now).toBe(5000);
  sockets[1]?.snapshot(5000, recorded(0));
  expect(store.read()).toMatchObject({ link: 'open', now: 5000 });
});

it('forgets its place when the server comes back live', () => {
  expect(reconnectTo(sourceOf()).read()).toMatchObject({ link: 'open', now: 1 });
  expect(sockets[1]?.sent).toEqual([greeting]);
});
