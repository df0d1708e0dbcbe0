import type { Feed } from '../feed/feed';
import { hasController } from '../recording/narrow';
import { packRecording } from '../recording/write';
import { jsonReply, type Reply } from './reply';

/** Names come from the cluster or from a file, so only plain characters get into the header. */
function fileNameOf(subject: string, at: number): string {
  const name = subject.replace(/[^A-Za-z0-9]+/g, '-').slice(0, 80);
  const time = new Date(at).toISOString().replace(/[-:]|\.\d+/g, '');
  return `${`whyz-${name}-${time}`.replace(/[-+]+/g, '-')}.whyz`;
}

export function exportedKeyIn(url: string): string | null {
  return new URLSearchParams(url.replace(/^[^?]*/, '')).get('controller');
}

/** A recording to download: of one controller, or of all. */
export async function exportReply(feed: Feed, url: string): Promise<Reply> {
  const key = exportedKeyIn(url);
  const recording = feed.record?.((each) => key === null || each === key);
  if (!recording) return jsonReply(404, { error: 'This source cannot be exported.' });
  if (key !== null && !hasController(recording))
    return jsonReply(404, { error: `There is no controller ${key}. The form is NAMESPACE/KIND/NAME.` });
  const { cluster, endsAt } = recording.header;
  return {
    status: 200,
    type: 'application/octet-stream',
    body: await packRecording(recording),
    headers: { 'Content-Disposition': `attachment; filename="${fileNameOf(key ?? cluster, endsAt)}"` },
  };
}
