import { decide, isFinal, openGate, type Decision, type GateLimits } from '../../../lib/gate/gate';
import type { GateInput } from '../../../lib/gate/input';
import type { ControllerKey } from '../../../lib/observations/key';
import { formatDuration, listOf } from '../../../lib/text/format';
import { pause } from '../../system/deadline';
import { reportOf } from '../../feed/report';
import type { WaitFlags } from '../flags';
import { CommandError, exitCodeOfSignal, exitCodes, wantsColour, type Invocation } from '../invocation';
import { terminalJson } from '../json';
import { sentence } from '../page';
import { nothingConfigured, openSource } from '../source';
import { answerTo } from '../status/answer';
import { parseTarget, type Target } from '../status/target';
import { WorkloadWatch } from './workload-watch';
import { outcomeJson, outcomeText, progressLine } from './wait-text';

interface Wait extends GateLimits {
  workloadWatch: WorkloadWatch;
  startedAt: number;
  signal: AbortSignal;
}

type Printer = (lead: string, text: string) => void;

const findTickMs = 100;
const tickMs = 1000;

/** Blocks until the rollout really works, or waiting cannot help. */
export async function wait(named: string, flags: WaitFlags, invocation: Invocation): Promise<number> {
  const { signal } = invocation;
  const target = parseTarget(named);
  const source = await openSource(flags, invocation);
  if (source?.kind !== 'cluster') throw new CommandError(`${nothingConfigured}.`);

  const finished = new AbortController();
  try {
    const workloadWatch = new WorkloadWatch(source, target, AbortSignal.any([signal, finished.signal]));
    const waiting = {
      workloadWatch,
      signal,
      startedAt: Date.now(),
      holdMs: flags.hold,
      timeoutMs: flags.timeout,
    };
    const key = await find(waiting, target, flags.namespace ?? []);
    const ending = key && (await follow(waiting, key, progressPrinter(flags, invocation)));
    if (!ending) return exitCodeOfSignal(signal);

    const [decision, input] = ending;
    const result = { key, decision, detail: input.subject?.detail ?? null, now: input.now };
    const report = reportOf(workloadWatch.current());
    invocation.out(
      flags.json
        ? terminalJson(outcomeJson(result, report, waiting.startedAt))
        : outcomeText(result, report.source.blindSpots, {
            colour: wantsColour(invocation),
            isTerminal: invocation.isTerminal,
          }),
    );
    return decision.state === 'succeeded' ? exitCodes.ok : exitCodes.failing;
  } finally {
    finished.abort();
  }
}

function progressPrinter({ json }: WaitFlags, invocation: Invocation): Printer {
  const { out, err, isTerminal, isErrorTerminal = false } = invocation;
  return (lead, text) =>
    json ? err(sentence(lead, text, isErrorTerminal)) : out(sentence(lead, text, isTerminal));
}

/** The one workload that was meant, once its pods were examined. Null when interrupted. */
async function find(waiting: Wait, target: Target, namespaces: string[]): Promise<ControllerKey | null> {
  const { workloadWatch, startedAt, timeoutMs, signal } = waiting;
  for (; !signal.aborted; await pause(findTickMs, signal)) {
    const moment = workloadWatch.current();
    const { cluster, error, observedSince, surveyed } = moment.source;
    if (error && observedSince === null) throw new CommandError(`${cluster}: ${error}`);
    if (!surveyed && moment.now - startedAt < timeoutMs) continue;

    const report = reportOf(moment);
    if (!surveyed && report.controllers.length === 0)
      throw new CommandError(`The cluster listed no such workload within ${formatDuration(timeoutMs)}.`);
    const keys = answerTo(report, target, namespaces).controllers.map(({ key }) => key);
    if (keys.length > 1)
      throw new CommandError(`"${target.name}" could be ${listOf(keys)}. Give its KIND/NAME and one -n.`);
    return keys[0] ?? null;
  }
  return null;
}

/** Prints a line for each change, until there is a final decision. Null when interrupted. */
async function follow(
  waiting: Wait,
  key: ControllerKey,
  print: Printer,
): Promise<[Decision, GateInput] | null> {
  const { workloadWatch, startedAt, holdMs, signal } = waiting;
  let memory = openGate(startedAt);
  let said = '';
  for (; !signal.aborted; await pause(tickMs, signal)) {
    let input = workloadWatch.input(key);
    if (!workloadWatch.current().source.surveyed)
      input = { ...input, stale: 'its pods are still being read' };
    let [decision, next] = decide(memory, input, waiting);
    if (input.subject && (decision.state === 'holding' || decision.state === 'succeeded')) {
      input = { ...input, stale: await workloadWatch.doubt(input.subject.workload) };
      [decision, next] = decide(memory, input, waiting);
    }
    if (signal.aborted) break;
    if (isFinal(decision)) return [decision, input];
    memory = next;

    const line = progressLine(decision, input, holdMs);
    if (line !== said) print(`[${`${Math.round((input.now - startedAt) / 1000)}s`.padStart(4)}] `, line);
    said = line;
  }
  return null;
}
