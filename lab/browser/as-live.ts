import type { Page } from 'playwright-core';
import type { ClientMessage, ServerMessage } from '../../lib/stream/messages';
import { demo } from './demo';

const { startsAt, endsAt } = demo.header;

/** A stretch for which the stand-in has no answer. */
export const outage = { from: startsAt + 2000, to: startsAt + 4000 };

/** Passes the demo off as a live cluster, whose present is the demo's end. */
export function asLiveCluster(page: Page): Promise<void> {
  return page.routeWebSocket(/stream/, (socket) => {
    const server = socket.connectToServer();
    const toPresent = JSON.stringify({ type: 'playback', at: endsAt, speed: 0 } satisfies ClientMessage);
    let hasArrived = false;
    server.send(toPresent);
    socket.onMessage((text) => {
      const message = JSON.parse(String(text)) as ClientMessage;
      server.send(message.type === 'playback' && message.at === null ? toPresent : text);
    });
    server.onMessage((text) => {
      const message = JSON.parse(String(text)) as ServerMessage;
      hasArrived ||= message.type === 'snapshot' && message.now >= endsAt;
      if (!hasArrived) return;
      if ('source' in message && message.source?.recording) {
        const { source, now } = message;
        const isMissing = now >= outage.from && now <= outage.to;
        const missing = isMissing
          ? { ...outage, why: 'unobserved' as const, text: 'The cluster was out of reach.' }
          : null;
        if (now < endsAt) source.past = { startsAt, endsAt, speed: source.recording?.speed ?? 0, missing };
        if (isMissing) Object.assign(source, { connection: 'unreachable', staleSince: outage.from });
        source.recording = null;
      }
      socket.send(JSON.stringify(message));
    });
  });
}
