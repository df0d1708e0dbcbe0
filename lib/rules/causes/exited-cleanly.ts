import { usageOnly } from '../../attempt/ending';
import { statementsOf } from '../../attempt/statements';
import { containerLabel, describe, readLog } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import type { CauseRule, Diagnosis } from '../rule';

export const exitedCleanly: CauseRule = {
  id: 'exited-cleanly',
  label: 'Exited cleanly',
  meaning: 'A container that should keep running ends with code 0, so the kubelet starts it again and again.',
  signs:
    'Exit code 0 from a container that is meant to stay up, unless a probe ended it. A log of nothing but usage text counts when no exit code is known.',
  fix: 'Check that its command starts the server, and keeps it in the foreground. Run one-off work as a Job or an init container.',
  fromOutcome(attempt): Diagnosis | null {
    const { crashed, probeKill, run, lines, container } = attempt;
    const usage = usageOnly(lines);
    const isClean = run?.end ? run.end.exitCode === 0 : usage !== null;
    if (!crashed || probeKill || !isClean) return null;
    const what = usage ? 'printed its usage text and exited' : 'exited with code 0 (Completed)';
    return {
      summary: `${containerLabel(attempt)} ${what}, but a controller must keep running`,
      subject: container?.name || null,
      confidence: run?.end ? 'certain' : 'likely',
      evidence: (usage ? [usage] : statementsOf(lines).slice(-2)).map((line) => logEvidence(line)),
      nextSteps: [
        describe(
          attempt,
          'Check its command and arguments: a subcommand may be missing, or a script may leave it in the background:',
        ),
        !usage && readLog(attempt, 'See why it thought that it was done:'),
      ],
    };
  },
};
