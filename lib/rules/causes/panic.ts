import { isApplicationFrame, shortFunction, type Frame } from '../../parse/go-stack';
import { truncate } from '../../text/format';
import { onWorkload, readLog, step } from '../kit/commands';
import { logEvidence } from '../kit/evidence';
import { panicOf } from '../kit/panic-of';
import type { CauseRule, Diagnosis } from '../rule';

function describeFrame(frame: Frame): string {
  const file = frame.file?.split('/').at(-1);
  return `${shortFunction(frame.function)}${file ? ` (${file}:${frame.line})` : ''}`;
}

export const panic: CauseRule = {
  id: 'panic',
  fromOutcome(attempt): Diagnosis | null {
    const crash = panicOf(attempt);
    if (!crash) return null;
    const frames = crash.goroutine?.frames ?? [];
    const place =
      frames.find(isApplicationFrame) ??
      frames.find((frame) => !/^(?:runtime\.|panic$)/.test(frame.function));
    const creator = crash.goroutine?.createdBy;
    const quote = (frame: Frame | null | undefined, prefix: string): Diagnosis['evidence'] => {
      const line = frame && attempt.lines[frame.index];
      return line ? [logEvidence(line, `${prefix} ${describeFrame(frame)}`)] : [];
    };
    const kind = crash.kind === 'panic' ? 'Panic' : 'Fatal error';
    return {
      summary: `${kind}${place ? ` in ${truncate(describeFrame(place), 100)}` : ''}: ${crash.message}`,
      subject: place ? describeFrame(place) : null,
      confidence: 'certain',
      evidence: [
        logEvidence(crash.line, `${crash.kind}: ${crash.message}`),
        ...quote(place, 'at'),
        ...quote(creator, 'goroutine created by'),
      ],
      nextSteps: [
        step(
          'This is a bug in the controller. If it came with a new version, go back:',
          onWorkload(attempt, ['rollout', 'undo']),
        ),
        readLog(attempt, 'Send the whole stack to its maintainers:'),
      ],
    };
  },
};
