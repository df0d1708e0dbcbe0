import type { Page } from 'playwright-core';
import type { ClientMessage, ServerMessage } from '../../lib/stream/messages';
import { inferred, measured } from '../../lib/view/basis';
import type { ControllerDetail } from '../../lib/view/detail';
import type { ControllerEntry } from '../../lib/view/entry';
import type { SourceStatus } from '../../lib/view/source';

export type Change = (detail: ControllerDetail, now: number) => void;

/** Changes views on their way to the page, for states that no recording holds. */
function changeMessages(page: Page, change: (message: ServerMessage) => void): Promise<void> {
  return page.routeWebSocket(/stream/, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((text) => {
      // A patch would be against the unchanged view.
      if ((JSON.parse(String(text)) as ClientMessage).type !== 'accept-patches') server.send(text);
    });
    server.onMessage((text) => {
      const message = JSON.parse(String(text)) as ServerMessage;
      change(message);
      socket.send(JSON.stringify(message));
    });
  });
}

export function changeDetail(page: Page, change: Change): Promise<void> {
  return changeMessages(page, (message) => {
    if (message.type === 'detail' && message.detail) change(message.detail, message.now);
  });
}

/** Changes each controller both in the list and on its own page. */
export function changeEntries(
  page: Page,
  change: (entry: ControllerEntry) => void,
  source: Partial<SourceStatus> = {},
): Promise<void> {
  return changeMessages(page, (message) => {
    if ('controllers' in message) for (const entry of message.controllers) change(entry);
    if (message.type === 'detail' && message.detail) change(message.detail);
    if ('source' in message && message.source) Object.assign(message.source, source);
  });
}

export const deleted: Change = (detail, now) => {
  detail.deletedAt = now;
  detail.verdict = 'unknown';
};

/** As if whyz had been watching for only 20 s. */
export function joinLate(page: Page): Promise<void> {
  return changeMessages(page, (message) => {
    if ('source' in message && message.source) message.source.observedSince = message.now - 20_000;
  });
}

export const forecastBasis = 'the last start took 2m for 3,000 ConfigMap objects; there are now 5,500';

/** The most that the charts hold: 16 informers, a forecast `lateByMs` past the timeout, Prometheus and 9 crashes. */
export function slowSync(lateByMs: number): Change {
  return (detail, now) => {
    const { focus } = detail;
    const queue = focus?.queues.value?.[0];
    if (!focus || !queue) return;
    const startedAt = now - 20_000;
    const dueAt = startedAt + 120_000;
    const forecast = inferred({ kind: 'ConfigMap', endsAt: dueAt + lateByMs }, forecastBasis);
    const kinds = [
      'Lease',
      'ConfigMap',
      'Secret',
      ...Array.from({ length: 13 }, (_, index) => `Kind${index}`),
    ];
    const lanes = kinds.map((source, index) => ({
      source,
      loop: index % 2 === 0 ? 'backup' : 'cluster',
      state: index === 0 ? ('synced' as const) : ('pending' as const),
      startedAt,
      failingSince: null,
      listedAt: null,
      syncedAt: index === 0 ? startedAt + 2000 : null,
      error: null,
      objects: measured(Math.round(5500 / (index || 500)), 'the API server'),
    }));
    const steps = [0, 1].map((synced) => ({ at: startedAt + synced * 2000, started: 16, synced }));
    focus.sync = measured({ lanes, steps, forecast, arrivingPerSecond: 25 }, 'its log and /readyz');
    detail.sync = measured({ started: 16, synced: 1, pending: [], forecast }, 'its log');
    detail.syncAttempt = focus.id;
    focus.state = 'starting';
    focus.startedAt = startedAt;
    focus.endedAt = focus.exit = focus.cause = null;
    focus.window = { from: startedAt, to: null };
    focus.phases = [];
    const timeout = { label: 'Cache sync timeout', basis: 'measured', from: 'a flag' } as const;
    focus.deadlines = [{ ...timeout, id: 'cache-sync', startedAt, dueAt, stoppedAt: null }];
    queue.via = { source: 'Prometheus at monitoring/prometheus', at: now - 12_000 };
    queue.samples = [0, 1, 2].map((step) => ({ at: startedAt + step * 4000, depth: step * 100 }));
    const crash = detail.attempts.find(({ state }) => state === 'crashed');
    for (let restart = 1; crash && restart < 8; restart++)
      detail.attempts.push({ ...crash, id: `crash ${restart}`, restart });
  };
}
