import { describeFrame } from '../../attempt/stacks';
import { isApplicationFrame, type Frame } from '../../parse/go-stack';
import { truncate } from '../../text/format';
import { readLog, rollBack } from '../kit/commands';
import { logEvidence, stackView } from '../kit/evidence';
import { panicOf } from '../kit/panic-of';
import type { CauseRule, Diagnosis } from '../rule';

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
      stack: crash.goroutine ? stackView(crash.goroutine, 'Panicked goroutine', attempt) : undefined,
      evidence: [
        logEvidence(crash.line, `${crash.kind}: ${crash.message}`),
        ...quote(place, 'at'),
        ...quote(creator, 'goroutine created by'),
      ],
      nextSteps: [
        rollBack(attempt, 'This is a bug in the controller. If it came with a new version, go back:'),
        readLog(attempt, 'Send the whole stack to its maintainers:'),
      ],
    };
  },
};
