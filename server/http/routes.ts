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
import { exportReply, incidentsReply, momentOf, noSuchController, timeIn } from './past';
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
  queries: Slots;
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

  const params = new URLSearchParams(request.url?.replace(/^[^?]*/, ''));
  /** The slot is held until the answer has been sent, since a download reads on as it is taken. */
  async function inSlot(
    slots: Slots,
    key: string | null,
    answer: (feed: Feed) => Promise<Reply>,
  ): Promise<Reply> {
    const { user, feed } = await admission.admit(request, key);
    const [release, reply] = [slots.take(user), answer(feed)];
    const sent = new Promise((resolve) => finished(response, resolve));
    void Promise.allSettled([reply, sent]).then(release);
    return reply;
  }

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
      if (params.has('at')) return inSlot(site.queries, null, (feed) => controllersAt(feed, params));
      return jsonReply(200, reportOf((await admission.admit(request)).feed.current()));
    case '/api/incidents':
      return inSlot(site.queries, params.get('controller'), (feed) => incidentsReply(feed, params));
    case '/api/export':
      return inSlot(site.exports, params.get('controller'), (feed) => exportReply(feed, params));
    case streamPath:
      await admission.admit(request);
      return {
        ...jsonReply(426, { error: `${streamPath} is a WebSocket.` }),
        headers: { Upgrade: 'websocket' },
      };
  }
  if (path.startsWith(controllerPrefix)) {
    const key = path.slice(controllerPrefix.length);
    if (params.has('at')) return inSlot(site.queries, key, (feed) => controllerAt(feed, key, params));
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

async function controller(feed: Feed, key: string): Promise<Reply> {
  await feed.recall?.(key);
  const { model, now } = feed.current();
  const detail = model.detail(key, null, now);
  return detail ? jsonReply(200, { schemaVersion, now, ...detail }) : noSuchController(key);
}

async function controllersAt(feed: Feed, params: URLSearchParams): Promise<Reply> {
  const at = timeIn(params, 'at') ?? 0;
  const { now, source, controllers } = await momentOf(feed, { at, list: true, open: null });
  return jsonReply(200, { schemaVersion, now, source, controllers });
}

async function controllerAt(feed: Feed, key: string, params: URLSearchParams): Promise<Reply> {
  const at = timeIn(params, 'at') ?? 0;
  const { now, source, detail } = await momentOf(feed, { at, list: false, open: { key, attempt: null } });
  if (detail) return jsonReply(200, { schemaVersion, now, past: source.past, ...detail });
  return source.past?.missing ? jsonReply(404, { error: source.past.missing.text }) : noSuchController(key);
}
