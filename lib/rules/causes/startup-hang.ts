import type { Attempt } from '../../attempt/attempt';
import { describeFrame, essentialGoroutines, stalledStart } from '../../attempt/stacks';
import { isApplicationFrame } from '../../frameworks/read/frames';
import { abridge, formatDuration } from '../../text/format';
import { containerLabel } from '../kit/commands';
import { eventEvidence, evidence, logEvidence, stackEvidence, stackView } from '../kit/evidence';
import { allowLongerStart } from '../kit/longer-start';
import type { Advice, CauseRule, Diagnosis } from '../rule';
import { askForStack } from '../kit/stack-dump';

/** With no probe to end it, a hang is told from a slow start only by how long it lasts. */
const hungAfterMs = { silent: 60_000, syncing: 150_000, worker: 60_000, seasonedWorker: 600_000 };

/** After such a line, silence is a server waiting for requests. */
const soundsStarted = /listening|serving|\bstarted\b|starting server|\bready\b/i;

interface Hang {
  what: string;
  evidence: Diagnosis['evidence'];
}

function silentStart(attempt: Attempt): Hang | null {
  const { silence, probeKill, sync, run, until, startedAt, deadlines } = attempt;
  if (!silence || attempt.container?.role === 'init' || run?.readyz.latest?.checks.some((check) => !check.ok))
    return null;
  const silentMs = until - silence.since;
  const { lastLine } = silence;
  if (attempt.endedAt !== null) {
    // A probe that got an answer, or a process that was serving, is not hung.
    const answered =
      /statuscode/.test(probeKill?.failure?.message ?? '') ||
      run?.readyz.overall.some(({ state }) => state !== 'no-answer');
    if (
      !probeKill ||
      !lastLine ||
      answered ||
      sync.state === 'synced' ||
      silentMs < (until - (startedAt ?? until)) / 2
    )
      return null;
  } else {
    if (deadlines.some(({ stoppedAt, dueAt }) => stoppedAt === null && dueAt > until)) return null;
    if (until - (startedAt ?? until) < (attempt.container?.probes.readiness?.initialDelayMs ?? 0) + 30_000)
      return null;
    if (silentMs < (sync.state === 'pending' ? hungAfterMs.syncing : hungAfterMs.silent)) return null;
  }
  if (lastLine && sync.state !== 'pending' && soundsStarted.test(lastLine.record.message)) return null;

  const length = probeKill ? ` for ${formatDuration(silentMs)}` : '';
  const after = lastLine ? ` after “${abridge(lastLine.record.message, 80)}”` : '';
  return {
    what: `went silent${length}${after}${probeKill ? `, until its ${probeKill.probe} probe killed it` : ', and has not finished starting'}`,
    evidence: [
      lastLine
        ? logEvidence(lastLine, `Its last line: ${lastLine.record.message}`)
        : evidence('inferred', 'It has logged nothing', silence.since),
      probeKill?.failure && eventEvidence(probeKill.failure),
    ],
  };
}

/** Long reconciles exist, so work must be waiting and the log silent too. */
function stuckWorker({ stuckWorkers, endedAt, lines, until, queues }: Attempt): Hang | null {
  if (endedAt !== null || !stuckWorkers) return null;
  const { queue, forMs, neverFinished } = stuckWorkers;
  const depth = queues.value?.find(({ name }) => name === queue)?.depth.value ?? 0;
  const lastLineAt = lines.findLast(({ milestone }) => milestone?.kind !== 'probe-echo')?.at ?? 0;
  const patienceMs = neverFinished && depth > 0 ? hungAfterMs.worker : hungAfterMs.seasonedWorker;
  if (forMs < patienceMs || until - lastLineAt < hungAfterMs.silent || (depth === 0 && !neverFinished))
    return null;
  return {
    what: `has stopped working off queue ${queue}: its workers do not return`,
    evidence: [
      evidence(
        'metrics',
        `${depth} queued, no worker free, and one item in work for ${formatDuration(forMs)}`,
      ),
    ],
  };
}

function howToGetTheStack(attempt: Attempt): Advice[] {
  const pprof = attempt.run?.signals.pprof;
  return [
    askForStack(attempt),
    pprof?.available === false && pprof.remedy
      ? pprof.remedy
      : 'Or serve pprof early in its start, and whyz takes the stack itself.',
  ];
}

export const startupHang: CauseRule = {
  id: 'startup-hang',
  label: 'Hung',
  meaning: 'The process is alive, and its start has stopped moving.',
  signs:
    'Silence for half of a run that a probe ended; or for 60 s with no deadline running (150 s while it syncs); or, with a silent log, workers that have not returned in 10 minutes (60 s if items wait and none was ever finished). whyz asks a starting process for one goroutine dump when it has been silent for 15 s (45 s while a deadline runs), or for 4 s with 75% of a deadline used, or when all workers of a queue have been in one item for 10 s. It reads the same from the log after SIGQUIT, and a dump there that shows an unfinished start is enough.',
  fix: 'Find what the blocked function waits for. Without a stack, serve pprof early in the start, or send SIGQUIT to a Go process and read its log. whyz gives a command for that only where process 1 is surely the container’s own.',
  traits: { isHang: true },
  fromOutcome(attempt): Diagnosis | null {
    const { stacks, container, probeKill } = attempt;
    const isStarting =
      attempt.sync.state === 'pending' || (attempt.sync.state === 'unseen' && attempt.run?.readyAt == null);
    const dump = stacks?.lines && isStarting ? stacks : null;
    const stalled = dump && stalledStart(dump);
    const quitWhileStarting = dump?.lines?.[0]?.text.startsWith('SIGQUIT');
    const hang =
      silentStart(attempt) ??
      stuckWorker(attempt) ??
      (quitWhileStarting
        ? { what: 'had not finished starting when SIGQUIT ended it', evidence: [] }
        : null) ??
      (stalled && { what: 'had not finished starting when its goroutines were dumped', evidence: [] });
    if (!hang) return null;
    const goroutine = stalled ?? (stacks && essentialGoroutines(stacks)[0]);
    const frame = goroutine?.frames.find(isApplicationFrame);
    const state = goroutine?.state ? ` (${goroutine.state})` : '';
    return {
      summary: `${containerLabel(attempt)} ${hang.what}${frame ? `; it waits in ${describeFrame(frame)}` : ''}`,
      subject: frame ? describeFrame(frame) : container?.name || null,
      confidence: 'likely',
      evidence: [
        ...(stacks && goroutine ? stackEvidence(stacks, goroutine, `Waiting${state} in`) : []),
        dump?.lines?.[0] && !frame && logEvidence(dump.lines[0]),
        ...hang.evidence,
      ],
      nextSteps: [
        ...(frame
          ? [`Find what ${describeFrame(frame)} waits for, and why it never comes.`]
          : howToGetTheStack(attempt)),
        probeKill && allowLongerStart(attempt, probeKill.probe),
      ],
      stack: stacks && goroutine ? stackView(goroutine, `Waiting${state}`, stacks) : undefined,
    };
  },
};
