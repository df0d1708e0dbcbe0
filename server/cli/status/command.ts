import type { Moment } from '../../feed/feed';
import { Player } from '../../feed/player';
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
      ? await examine(source, target, signal)
      : await (await import('./past-status')).statusAt(flags.at, source, target, flags, invocation);
  if (!examined) return exitCodeOfSignal(signal);
  const report = answerTo(examined.report, target, flags.namespace ?? []);

  const text = flags.json
    ? terminalJson(report)
    : statusText(report, {
        colour: wantsColour(invocation),
        unfold: target !== null,
        detailOf: examined.detailOf,
      });
  invocation.out(text);
  if (report.controllers.some(({ verdict }) => verdict === 'failing')) return exitCodes.failing;
  if (source.kind === 'cluster') refuseIncomplete(report);
  return exitCodes.ok;
}

async function examine(
  source: RecordedSource | ClusterSource,
  target: Target | null,
  signal: AbortSignal,
): Promise<Examined | null> {
  const moment =
    source.kind === 'recording' ? recordedMoment(source) : await liveMoment(source, target, signal);
  return (
    moment && { report: reportOf(moment), detailOf: (key) => moment.model.detail(key, null, moment.now) }
  );
}

function recordedMoment({ recording, demo }: RecordedSource): Moment {
  const player = new Player(recording, demo);
  player.seek(demo ? recording.header.opensAt : recording.header.endsAt, 0);
  return player.current();
}

async function liveMoment(
  { scope }: ClusterSource,
  target: Target | null,
  signal: AbortSignal,
): Promise<Moment | null> {
  const { listOnce } = await import('./list-once');
  return listOnce({ ...scope, only: target ?? undefined }, signal);
}
