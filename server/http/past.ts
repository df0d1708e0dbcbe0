/** The routes that read a history or a recording. */
import { parseMoment, parseSince } from '../../lib/parse/time-range';
import { Refusal } from '../auth/refusal';
import type { Feed } from '../feed/feed';
import { NoSuchMoment, selectorOf, type MomentQuery, type Past, type PastMoment } from '../feed/past';
import { packed } from '../recording/write';
import { reasonOf } from '../system/errors';
import { jsonReply, type Reply } from './reply';

const defaultSince = '24h';

/** Names come from the cluster or from a file, so only plain characters get into the header. */
function fileNameOf(subject: string, at: number): string {
  const name = subject.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 80);
  const time = new Date(at).toISOString().replace(/[-:]|\.\d+/g, '');
  return `${`whyz-${name}-${time}`.replace(/[-+]+/g, '-')}.whyz`;
}

export function noSuchController(key: string): Reply {
  return jsonReply(404, { error: `There is no controller ${key}. The form is NAMESPACE/KIND/NAME.` });
}

/** Null when the parameter is absent. */
export function timeIn(params: URLSearchParams, name: string): number | null {
  const text = params.get(name);
  const at = text === null ? null : parseMoment(text);
  if (text !== null && at === null)
    throw new Refusal(400, `"${name}" must be an RFC 3339 time, such as 2026-03-14T03:03:05Z.`);
  return at;
}

async function ask<Answer>({ past }: Feed, query: (past: Past) => Answer | Promise<Answer>): Promise<Answer> {
  if (!past) throw new Refusal(404, 'This source has no past.');
  try {
    return await query(past);
  } catch (error) {
    if (error instanceof NoSuchMoment) throw new Refusal(400, error.message);
    throw new Refusal(503, `The history cannot be read: ${reasonOf(error)}.`);
  }
}

export function momentOf(feed: Feed, query: MomentQuery): Promise<PastMoment> {
  return ask(feed, (past) => past.moment(query));
}

export async function incidentsReply(feed: Feed, params: URLSearchParams): Promise<Reply> {
  const { now, source } = feed.current();
  const [key, since] = [params.get('controller'), params.get('since')];
  const end = source.recording?.endsAt ?? now;
  const to = Math.min(timeIn(params, 'until') ?? end, end);
  const from =
    since === null && source.recording ? source.recording.startsAt : parseSince(since ?? defaultSince, to);
  if (from === null) throw new Refusal(400, '"since" must be a duration such as 12h, or an RFC 3339 time.');
  if (from > to) throw new Refusal(400, '"since" must come before "until", and before the present.');
  const only = key === null ? null : selectorOf(key);
  return jsonReply(200, await ask(feed, (past) => past.incidents({ from, to, only })));
}

/** A recording to download: of one controller, or of all. */
export async function exportReply(feed: Feed, params: URLSearchParams): Promise<Reply> {
  const [key, at] = [params.get('controller'), timeIn(params, 'at')];
  const only = key === null ? null : selectorOf(key);
  const { header, text, controllers, runsLeftOut } = await ask(feed, (past) => past.export({ only, at }));
  const body = packed(header, text);
  if (key !== null && controllers === 0) {
    body.resume();
    return noSuchController(key);
  }
  return {
    status: 200,
    type: 'application/octet-stream',
    body,
    headers: {
      'Content-Disposition': `attachment; filename="${fileNameOf(key ?? header.cluster, at ?? header.endsAt)}"`,
      ...(runsLeftOut > 0 && { 'Whyz-Runs-Left-Out': String(runsLeftOut) }),
    },
  };
}
