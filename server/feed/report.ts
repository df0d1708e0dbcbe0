import { schemaVersion } from '../../lib/stream/messages';
import { verdicts, type ControllerEntry, type Verdict } from '../../lib/view/entry';
import type { SourceStatus } from '../../lib/view/source';
import type { Moment } from './feed';

/** The answer of `GET /api/controllers` and of `whyz status --json`, and the stream's snapshot. */
export interface Report {
  schemaVersion: number;
  now: number;
  source: SourceStatus;
  controllers: ControllerEntry[];
}

export function reportOf({ model, now, source }: Moment): Report {
  return { schemaVersion, now, source, controllers: model.entries(now) };
}

/** Every verdict, worst first, with the number of controllers that have it. */
export function countByVerdict(entries: ControllerEntry[]): { verdict: Verdict; count: number }[] {
  return verdicts.map((verdict) => ({
    verdict,
    count: entries.filter((entry) => entry.verdict === verdict).length,
  }));
}
