import { onTestFinished } from 'vitest';
import { entryOf } from '../../lib/testing/views';
import { Gate, type GateSettings } from '../auth/gate';
import type { Identity } from '../auth/identity';
import { cannotCheck } from '../auth/refusal';
import type { Reviews } from '../auth/reviews';
import { SessionFolder } from '../auth/session-folder';
import { TrustedProxies } from '../auth/trusted-proxies';
import { Assets } from '../http/assets';
import { startServer, type ServerOptions } from '../http/server';
import { ScriptedFeed } from './scripted-feed';

/** The token `good-NAME` is NAME's, as is `good-NAME~ANYTHING`, and everyone may do everything. */
export class ScriptedReviews implements Reviews {
  isDown = false;
  readonly tokens: string[] = [];
  readonly identities: Identity[] = [];

  whoIs(token: string): Promise<Identity | null> {
    this.tokens.push(token);
    const user = /^good-([^~]*)/.exec(token)?.[1];
    return this.answer(user === undefined ? null : { user, groups: [] });
  }

  may(identity: Identity): Promise<boolean> {
    this.identities.push(identity);
    return this.answer(true);
  }

  private answer<Answer>(answer: Answer): Promise<Answer> {
    return this.isDown ? Promise.reject(cannotCheck()) : Promise.resolve(answer);
  }
}

/** Serves until the test ends. It trusts 127.0.0.2 as a proxy. */
export async function startGated(
  mode: GateSettings['mode'] | 'none',
  {
    metricsTokenFile,
    sessionsIn,
    ...options
  }: Partial<ServerOptions> & { sessionsIn?: string } & Pick<GateSettings, 'metricsTokenFile'> = {},
): Promise<{ url: string; reviews: ScriptedReviews; feed: ScriptedFeed }> {
  const [feed, reviews, proxies] = [
    new ScriptedFeed(),
    new ScriptedReviews(),
    new TrustedProxies(['127.0.0.2']),
  ];
  feed.entries = [entryOf('a')];
  const { basePath = '' } = options;
  const headers = { userHeader: 'X-User', groupsHeader: 'X-Groups', userPrefix: '', groupsPrefix: '' };
  const sessionFolder = new SessionFolder(sessionsIn ?? null, () => undefined);
  const faults: unknown[] = [];
  const server = await startServer({
    feed,
    proxies,
    gate:
      mode === 'none'
        ? undefined
        : new Gate({ mode, sessionFolder, reviews, proxies, headers, basePath, metricsTokenFile }),
    assets: new Assets('', basePath),
    host: '127.0.0.1',
    port: 0,
    onError: (error) => faults.push(error),
    ...options,
  });
  onTestFinished(async () => {
    await server.close();
    if (faults.length > 0) throw faults[0];
  });
  return { url: server.url, reviews, feed };
}
