import type { Moment } from '../../feed/feed';
import { Player } from '../../feed/player';
import { reportOf, type Report } from '../../feed/report';
import type { StatusFlags } from '../flags';
import { CommandError, exitCodes, type Invocation } from '../invocation';
import { nothingConfigured, openSource, type ClusterSource, type RecordedSource } from '../source';
import { answerTo } from './answer';
import { statusText } from './status-text';
import { parseTarget, type Target } from './target';

/** Prints the present answer once. */
export async function status(
  named: string | undefined,
  flags: StatusFlags,
  invocation: Invocation,
): Promise<number> {
  const { env, signal } = invocation;
  const target = named === undefined ? null : parseTarget(named);
  const source = await openSource(flags, invocation);
  if (!source) throw new CommandError(`${nothingConfigured}. To see an example, run: whyz status --demo`);

  const moment =
    source.kind === 'recording' ? recordedMoment(source) : await liveMoment(source, target, signal);
  if (!moment) return signal.reason === 'SIGTERM' ? exitCodes.terminated : exitCodes.interrupted;
  const report = answerTo(reportOf(moment), target, flags.namespace ?? []);

  const text = flags.json
    ? statusJson(report)
    : statusText(report, {
        colour: invocation.isTerminal && !env.NO_COLOR && env.TERM !== 'dumb',
        unfold: target !== null,
        settingErrorsOf: (key) => moment.board.detail(key, null, moment.now)?.settingErrors ?? [],
      });
  invocation.out(text);
  return report.controllers.some(({ verdict }) => verdict === 'failing') ? exitCodes.failing : exitCodes.ok;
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
  const { survey } = await import('./survey');
  return survey({ ...scope, only: target ?? undefined }, signal);
}

/** JSON escapes only the ASCII controls, and terminals obey others too. */
function statusJson(report: Report): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(report, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escape)}\n`;
}
