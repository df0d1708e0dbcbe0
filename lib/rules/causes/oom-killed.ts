import type { Attempt } from '../../attempt/attempt';
import { formatBytes } from '../../text/format';
import { containerLabel } from '../kit/commands';
import { evidence, logEvidence } from '../kit/evidence';
import { unwrapped } from '../kit/obstacle-cause';
import { blockerOf } from '../kit/obstacles';
import { statementOf, type Statement } from '../kit/statement';
import type { CauseRule, Diagnosis } from '../rule';
import { quantity, raiseLimit } from '../kit/memory-limit';

/** A JVM that cannot make a thread has hit a limit on processes, not on memory. */
const runtimes: [RegExp, string][] = [
  [
    /OutOfMemoryError(?!: [Uu]nable to create)|insufficient memory for the Java Runtime/,
    'The JVM takes a quarter of the limit for its heap by default. Raise -XX:MaxRAMPercentage or -Xmx too.',
  ],
  [
    /JavaScript heap out of memory|Fatal (?:JavaScript|process) (?:OOM|out of memory)/,
    'Raise --max-old-space-size along with the limit.',
  ],
  [
    /^(?:fatal error: )?(?:runtime: )?out of memory|fatal error: runtime: cannot allocate memory/,
    'Set GOMEMLIMIT a little below the limit, so that Go collects garbage sooner.',
  ],
  [
    /^MemoryError\b|^memory allocation of \d{1,20} bytes failed|std::bad_alloc/,
    'Find what it loads at once, and page through it.',
  ],
];

function outOfMemory(
  attempt: Attempt,
  detail: string,
  more: Pick<Diagnosis, 'evidence' | 'nextSteps'>,
): Diagnosis {
  const { run, container } = attempt;
  const limit = container?.memoryLimitBytes ?? null;
  const resident = run?.metrics.latest?.residentBytes ?? null;
  const against = limit === null ? '' : `, against a limit of ${quantity(limit)}`;
  const reading = resident !== null && `${formatBytes(resident)} resident at the last scrape${against}`;
  return {
    summary: `${containerLabel(attempt)} ran out of memory${limit === null ? '' : ` at its limit of ${quantity(limit)}`}${detail}`,
    subject: container?.name || attempt.pod?.name || null,
    confidence: 'certain',
    evidence: [...more.evidence, reading && evidence('metrics', reading, run?.metrics.latestAt)],
    nextSteps: [raiseLimit(attempt), ...more.nextSteps],
  };
}

function fromRuntime({ line, text }: Statement, attempt: Attempt): Diagnosis | null {
  const advice = runtimes.find(([pattern]) => pattern.test(text))?.[1];
  if (!advice) return null;
  const said = text.slice(Math.max(0, text.indexOf('java.lang.OutOfMemoryError')));
  return outOfMemory(attempt, `: ${said}`, { evidence: [logEvidence(line)], nextSteps: [advice] });
}

export const oomKilled: CauseRule = {
  id: 'oom-killed',
  label: 'Out of memory',
  meaning: 'It ran out of memory: the kernel killed it, or its runtime gave up.',
  signs:
    'The status says `OOMKilled`, or the runtime reports it, as in a JVM’s `OutOfMemoryError`. Exit code 137 alone is any SIGKILL, and does not count.',
  fix: 'Raise the memory limit, and the runtime’s heap limit with it. Caches grow with the cluster, so narrow its watches if it keeps needing more.',
  fromStatus(attempt): Diagnosis | null {
    // Exit code 137 alone is any SIGKILL.
    if (attempt.run?.end?.reason === 'OOMKilled') {
      const text =
        'Caches grow with the cluster. If it keeps needing more, narrow its watches by namespace or label.';
      const when = attempt.sync.state === 'pending' ? ' while filling its caches' : '';
      return outOfMemory(attempt, when, { evidence: [], nextSteps: [text] });
    }
    const blocker = blockerOf(attempt, 'oom-killed');
    return (
      blocker &&
      outOfMemory(attempt, `: ${unwrapped(blocker.main.message)}`, {
        evidence: blocker.evidence,
        nextSteps: [],
      })
    );
  },
  fromError: fromRuntime,
  fromOutcome(attempt): Diagnosis | null {
    // A runtime's last words have no level, and its stack follows them.
    const closing = attempt.crashed ? attempt.lines.slice(-40).map(statementOf) : [];
    const unlogged = closing.filter(({ line }) => line.record.message === line.text.trim());
    return unlogged.map((statement) => fromRuntime(statement, attempt)).find(Boolean) ?? null;
  },
};
