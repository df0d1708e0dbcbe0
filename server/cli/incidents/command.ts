import { parseSince } from '../../../lib/parse/time-range';
import type { Span } from '../../../lib/view/detail';
import type { IncidentsFlags } from '../flags';
import {
  CommandError,
  commandName,
  exitCodeOfSignal,
  exitCodes,
  wantsColour,
  type Invocation,
} from '../invocation';
import { terminalJson } from '../json';
import { withPast } from '../past';
import { nothingConfigured, openSource, type ClusterSource, type RecordedSource } from '../source';
import { parseTarget } from '../status/target';
import { incidentsText } from './incidents-text';

const defaultSince = '24h';

/** Lists the spans in which a controller was failing or at risk. */
export async function incidents(
  named: string | undefined,
  flags: IncidentsFlags,
  invocation: Invocation,
): Promise<number> {
  const name = commandName(invocation);
  const target = named === undefined ? null : parseTarget(named);
  const source = await openSource(flags, invocation);
  if (!source)
    throw new CommandError(`${nothingConfigured}. To see an example, run: ${name} incidents --demo`);

  const found = await withPast(source, target, flags, invocation, (past, now) =>
    past.incidents({ ...rangeOf(flags, source, now), only: target && { namespace: null, ...target } }),
  );
  if (!found) return exitCodeOfSignal(invocation.signal);
  const isAskedFor = ({ namespace }: { namespace: string }): boolean =>
    flags.namespace?.includes(namespace) ?? true;
  const report = { ...found, incidents: found.incidents.filter(isAskedFor) };

  invocation.out(
    flags.json
      ? terminalJson(report)
      : incidentsText(report, {
          colour: wantsColour(invocation),
          named: named ?? null,
          isRecording: source.kind === 'recording',
          status: { command: [...name.split(' '), 'status'], flags: sourceWords(flags) },
        }),
  );
  return exitCodes.ok;
}

function rangeOf(
  { since, until }: IncidentsFlags,
  source: RecordedSource | ClusterSource,
  now: number,
): Span {
  const to = Math.min(until ?? now, now);
  const isWhole = since === undefined && source.kind === 'recording';
  const from = isWhole ? source.recording.header.startsAt : parseSince(since ?? defaultSince, to);
  if (from === null || from > to)
    throw new CommandError(
      `The range would begin after its end, ${new Date(to).toISOString()}. Check --since and --until.`,
    );
  return { from, to };
}

/** What another command needs to read the same history. */
function sourceWords({ demo, replay, kubeconfig, context, dataDir }: IncidentsFlags): string[] {
  const values = {
    '--replay': replay,
    '--kubeconfig': kubeconfig,
    '--context': context,
    '--data-dir': dataDir,
  };
  return [
    ...(demo ? ['--demo'] : []),
    ...Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value])),
  ];
}
