import type { Moment } from '../../feed/feed';
import { LiveFeed } from '../../feed/live-feed';
import { reportOf } from '../../feed/report';
import type { StatusFlags } from '../flags';
import {
  CommandError,
  commandName,
  exitCodeOfSignal,
  exitCodes,
  wantsColour,
  type Invocation,
} from '../invocation';
import { terminalJson } from '../json';
import { nothingConfigured, openSource, type ClusterSource, type RecordedSource } from '../source';
import { answerTo, refuseIncomplete } from './answer';
import { statusText } from './status-text';
import { parseTarget, type Target } from './target';
import type { Examined } from './past-status';
import type { Observation } from '../../../lib/observations/observation';
import { AsKnown } from './as-known';

/** Prints the present answer once. */
export async function status(
  named: string | undefined,
  flags: StatusFlags,
  invocation: Invocation,
): Promise<number> {
  const { signal } = invocation;
  const target = named === undefined ? null : parseTarget(named);
  const source = await openSource(flags, invocation);
  if (!source)
    throw new CommandError(
      `${nothingConfigured}. To see an example, run: ${commandName(invocation)} status --demo`,
    );

  const examined =
    flags.at === undefined
      ? await examine(source, target, flags, invocation)
      : await (await import('./past-status')).statusAt(flags.at, source, target, flags, invocation);
  if (!examined) return exitCodeOfSignal(signal);
  const report = answerTo(examined.report, target, flags.namespace ?? []);

  const text = flags.json
    ? terminalJson(report)
    : statusText(report, {
        colour: wantsColour(invocation),
        unfold: target !== null,
        detailOf: examined.detailOf,
        wasPrinted: examined.wasPrinted,
      });
  invocation.out(text);
  if (report.controllers.some(({ verdict }) => verdict === 'failing')) return exitCodes.failing;
  if (source.kind === 'cluster') refuseIncomplete(report);
  return exitCodes.ok;
}

function examinedAt(moment: Moment): Examined {
  return { report: reportOf(moment), detailOf: (key) => moment.model.detail(key, null, moment.now) };
}

async function examine(
  source: RecordedSource | ClusterSource,
  target: Target | null,
  { json }: StatusFlags,
  invocation: Invocation,
): Promise<Examined | null> {
  if (source.kind === 'recording') {
    const { recording, demo } = source;
    const player = new (await import('../../feed/player')).Player(recording, demo);
    player.seek(demo ? recording.header.opensAt : recording.header.endsAt, 0);
    return examinedAt(player.current());
  }
  const feed = new LiveFeed();
  const known = new AsKnown(feed, invocation, !json && target === null);
  const listening = {
    onObservation: (observation: Observation) => known.note(observation),
    onExamined: (namespace: string) => known.noteExamined(namespace),
    onNarrowed(message: string): void {
      known.eraseProgress();
      source.scope.onNarrowed?.(message);
    },
  };
  const { listOnce } = await import('./list-once');
  const moment = await listOnce(
    { ...source.scope, ...listening, only: target ?? undefined },
    invocation.signal,
    feed,
  ).finally(() => known.eraseProgress());
  if (moment) known.retract();
  return moment && { ...examinedAt(moment), wasPrinted: (entry) => known.has(entry) };
}
