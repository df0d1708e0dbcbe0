import type { ControllerKey } from '../../../lib/observations/key';
import { schemaVersion } from '../../../lib/stream/messages';
import type { ControllerDetail } from '../../../lib/view/detail';
import { refuseFuture } from '../../feed/past';
import type { Report } from '../../feed/report';
import type { StatusFlags } from '../flags';
import { CommandError, type Invocation } from '../invocation';
import { withPast } from '../past';
import type { ClusterSource, RecordedSource } from '../source';
import { isTarget, type Target } from './target';
import type { ControllerEntry } from '../../../lib/view/entry';

export interface Examined {
  report: Report;
  detailOf: (key: ControllerKey) => ControllerDetail | null;
  /** Whether it has been printed already. */
  wasPrinted?: (entry: ControllerEntry) => boolean;
}

/** How things stood at a time. Throws if that time was not observed, or is no longer kept. */
export function statusAt(
  at: number,
  source: RecordedSource | ClusterSource,
  target: Target | null,
  flags: StatusFlags,
  invocation: Invocation,
): Promise<Examined | null> {
  if (source.kind === 'cluster') refuseFuture(at, Date.now());
  return withPast(source, target, flags, invocation, async (past) => {
    const { now, source: status, controllers } = await past.moment({ at, list: true, open: null });
    const missing = status.past?.missing;
    if (missing) {
      const [from, to] = [missing.from ?? 0, missing.to].map((time) => new Date(time).toISOString());
      const span =
        missing.from === null ? `The history begins at ${to}.` : `That lasted from ${from} to ${to}.`;
      throw new CommandError(`${missing.text} ${span} Only whyz serve keeps history; see --data-dir.`);
    }
    const details = new Map<ControllerKey, ControllerDetail | null>();
    const unfolded = controllers.filter((entry) =>
      target ? isTarget(entry, target) : entry.verdict !== 'healthy',
    );
    for (const { key } of flags.json ? [] : unfolded)
      details.set(key, (await past.moment({ at, list: false, open: { key, attempt: null } })).detail);
    return {
      report: { schemaVersion, now, source: status, controllers },
      detailOf: (key) => details.get(key) ?? null,
    };
  });
}
