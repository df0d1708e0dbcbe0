import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { source } from '../testing/samples';
import { silenceLimitMs } from './connection';
import { createStreamStore } from './store';

let sockets: FakeSocket[];

class FakeSocket {
  static OPEN = 1;
  readyState = 0;
  sent: unknown[] = [];
  onopen?: () => void;
  onclose?: () => void;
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
  accept() {
    this.readyState = 1;
    this.onopen?.();
    this.onmessage?.({
      data: JSON.stringify({ type: 'snapshot', now: 1, source: source(), controllers: [] }),
    });
  }
}

function start() {
  const store = createStreamStore();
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
  expect(sockets[1]?.sent).toEqual([{ type: 'open', key: 'db/Deployment/a', attempt: 'x' }]);
});

it('waits longer after each failure', () => {
  start();
  sockets[0]?.onclose?.();
  vi.advanceTimersByTime(500);
  sockets[1]?.onclose?.();
  vi.advanceTimersByTime(500);
  expect(sockets).toHaveLength(2);
  vi.advanceTimersByTime(500);
  expect(sockets).toHaveLength(3);
});

it('leaves no socket or timer behind', () => {
  start().running.abort();
  expect([sockets[0]?.readyState, vi.getTimerCount()]).toEqual([3, 0]);
});
