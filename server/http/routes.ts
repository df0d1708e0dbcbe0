import type { IncomingMessage, ServerResponse } from 'node:http';
import { finished } from 'node:stream';
import type { Registry } from 'prom-client';
import { schemaVersion } from '../../lib/stream/messages';
import type { SourceStatus } from '../../lib/view/source';
import type { Gate } from '../auth/gate';
import { Refusal } from '../auth/refusal';
import type { Feed } from '../feed/feed';
import { reportOf } from '../feed/report';
import type { Admission } from './admission';
import type { Assets } from './assets';
import { exportedKeyIn, exportReply } from './export';
import { guard, type Exposure } from './guards';
import { jsonReply, textReply, type Reply } from './reply';
import { sessionPath, sessionReply } from './session';
import type { Slots } from './slots';

/** It holds no feed: a route gets one only from `admission`. */
export interface Site {
  basePath: string;
  exposure: Exposure;
  gate: Gate | undefined;
  admission: Admission;
  source: () => SourceStatus;
  assets: Assets;
  metrics: Registry;
  exports: Slots;
}

export const streamPath = '/api/stream';
const controllerPrefix = '/api/controllers/';
/** The kubelet and Prometheus need not know the base path. */
const alsoAtRoot = ['/healthz', '/readyz', '/metrics'];

/** The decoded path below the base path, or null when it is elsewhere. */
export function pathOf({ url = '' }: IncomingMessage, basePath: string): string | null {
  let path: string;
  try {
    path = decodeURIComponent(url.replace(/\?.*/, ''));
  } catch {
    throw new Refusal(400, 'The path is not valid percent-encoding.');
  }
  if (alsoAtRoot.includes(path)) return path;
  return `${path}/`.startsWith(`${basePath}/`) ? path.slice(basePath.length) || '/' : null;
}

export async function replyTo(
  request: IncomingMessage,
  response: ServerResponse,
  site: Site,
): Promise<Reply> {
  const { basePath, gate, admission, metrics } = site;
  guard(request, site.exposure);
  const path = pathOf(request, basePath);
  const signsIn = path === sessionPath && gate?.mode === 'kubernetes';
  const methods = ['GET', 'HEAD', ...(signsIn ? ['POST', 'DELETE'] : [])];
  if (!methods.includes(request.method ?? ''))
    return { ...textReply(405, 'whyz only reads.'), headers: { Allow: methods.join(', ') } };

  // Never counted, so that a flood cannot get whyz restarted.
  if (path === '/healthz') return textReply(200, 'ok');
  if (path === '/readyz') return readiness(site);
  await admission.count(request);

  switch (path) {
    case null:
      if (request.url !== '/') return textReply(404, `whyz is at ${basePath}/`);
      return { ...textReply(302, `whyz is at ${basePath}/`), headers: { Location: `${basePath}/` } };
    case '/metrics':
      await gate?.admitToMetrics(request);
      return { status: 200, type: metrics.contentType, body: await metrics.metrics() };
    case sessionPath:
      return sessionReply(request, gate, admission);
    case '/api/controllers':
    case controllerPrefix:
      return jsonReply(200, reportOf((await admission.admit(request)).feed.current()));
    case '/api/export': {
      const { user, feed } = await admission.admit(request, exportedKeyIn(request.url ?? ''));
      // The slot is held until the download ends, since the recording is in memory until then.
      const [release, reply] = [site.exports.take(user), exportReply(feed, request.url ?? '')];
      const sent = new Promise((resolve) => finished(response, resolve));
      void Promise.allSettled([reply, sent]).then(release);
      return reply;
    }
    case streamPath:
      await admission.admit(request);
      return {
        ...jsonReply(426, { error: `${streamPath} is a WebSocket.` }),
        headers: { Upgrade: 'websocket' },
      };
  }
  if (path.startsWith(controllerPrefix)) {
    const key = path.slice(controllerPrefix.length);
    return controller((await admission.admit(request, key)).feed, key);
  }
  if (path.startsWith('/api/')) return jsonReply(404, { error: `There is no route ${path}.` });
  return site.assets.replyTo(path);
}

/** A later outage leaves whyz ready: the page that explains the outage must stay within reach. */
function readiness({ source, gate, exposure }: Site): Reply {
  const { surveyed, error, workloadsSeen, blindSpots } = source();
  // An initial list also ends when every list is refused.
  if (workloadsSeen === 0 && blindSpots.some(({ resource }) => resource === 'deployments'))
    return textReply(503, 'cannot list workloads');
  if (surveyed) return textReply(200, 'ok');
  if (error === null) return textReply(503, 'still surveying the cluster');
  // The error names the API server, and this route has no sign-in.
  return textReply(503, exposure.onLoopback && !gate ? error : 'cannot reach the cluster');
}

function controller(feed: Feed, key: string): Reply {
  const { model, now } = feed.current();
  const detail = model.detail(key, null, now);
  if (detail) return jsonReply(200, { schemaVersion, now, ...detail });
  return jsonReply(404, { error: `There is no controller ${key}. The form is NAMESPACE/KIND/NAME.` });
}
