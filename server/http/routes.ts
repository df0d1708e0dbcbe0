import type { IncomingMessage } from 'node:http';
import type { Registry } from 'prom-client';
import { schemaVersion } from '../../lib/stream/messages';
import type { SourceStatus } from '../../lib/view/source';
import type { Feed } from '../feed/feed';
import { reportOf } from '../feed/report';
import type { Assets } from './assets';
import { exportReply } from './export';
import { refusalOf } from './guards';
import { jsonReply, textReply, type Reply } from './reply';

export interface Site {
  feed: Feed;
  assets: Assets;
  metrics: Registry;
}

export const streamPath = '/api/stream';
const controllerPrefix = '/api/controllers/';

/** The decoded path, or null when it is malformed. */
export function pathOf({ url = '' }: IncomingMessage): string | null {
  try {
    return decodeURIComponent(url.replace(/\?.*/, ''));
  } catch {
    return null;
  }
}

export async function replyTo(request: IncomingMessage, { feed, assets, metrics }: Site): Promise<Reply> {
  const refusal = refusalOf(request.headers);
  if (refusal) return textReply(403, refusal);
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return { ...textReply(405, 'whyz only reads.'), headers: { Allow: 'GET, HEAD' } };
  }

  const path = pathOf(request);
  switch (path) {
    case null:
      return textReply(400, 'The path is not valid percent-encoding.');
    case '/healthz':
      return textReply(200, 'ok');
    case '/readyz':
      return readiness(feed.current().source);
    case '/metrics':
      return { status: 200, type: metrics.contentType, body: await metrics.metrics() };
    case '/api/controllers':
    case controllerPrefix:
      return jsonReply(200, reportOf(feed.current()));
    case '/api/export':
      return exportReply(feed, request.url ?? '');
    case streamPath:
      return {
        ...jsonReply(426, { error: `${streamPath} is a WebSocket.` }),
        headers: { Upgrade: 'websocket' },
      };
  }
  if (path.startsWith(controllerPrefix)) return controller(feed, path.slice(controllerPrefix.length));
  if (path.startsWith('/api/')) return jsonReply(404, { error: `There is no route ${path}.` });
  return assets.replyTo(path);
}

/** A later outage leaves whyz ready: the page that explains the outage must stay within reach. */
function readiness({ surveyed, error }: SourceStatus): Reply {
  if (surveyed) return textReply(200, 'ok');
  return textReply(503, error ?? 'still surveying the cluster');
}

function controller(feed: Feed, key: string): Reply {
  const { board, now } = feed.current();
  const detail = board.detail(key, null, now);
  if (detail) return jsonReply(200, { schemaVersion, now, ...detail });
  return jsonReply(404, { error: `There is no controller ${key}. The form is NAMESPACE/KIND/NAME.` });
}
